/* Checks the C interface on the host, with the `confidence` feature. Its arguments are a model
   that needs the `sparse` feature and a text, of which it prints each word's span and head. */
#undef NDEBUG
#include <assert.h>
#include <sprig.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const unsigned char model[];
extern const size_t model_size;

static SprigText text(const char *string) { return (SprigText){string, strlen(string)}; }

static SprigText read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    char *bytes = malloc(1 << 20);
    assert(file && bytes);
    return (SprigText){bytes, fread(bytes, 1, 1 << 20, file)};
}

static bool count_down(void *left) { return --*(int *)left < 0; }

int main(int count, char **arguments) {
    assert(count == 3 && (uintptr_t)model % 16 == 0);
    SprigModel english = {0};
    SprigText missing, sparse = read_file(arguments[1]), keys = text("Give him the keys.");
    assert(sprig_workspace_size(&english, 8, false) == 0);
    assert(sprig_model_open(&english, sparse.start, sparse.length, &missing) == SPRIG_MISSING_FEATURE);
    assert(sprig_text_is(missing, "sparse"));
    assert(sprig_model_open(&english, model, 1000, NULL) == SPRIG_DAMAGED_MODEL);
    assert(sprig_model_open(&english, NULL, 9, NULL) == SPRIG_NULL_POINTER);
    assert(sprig_model_open(&english, model, model_size, NULL) == SPRIG_OK);

    SprigWord words[64];
    SprigTree tree;
    size_t size = sprig_workspace_size(&english, 64, true);
    SprigParser parser = {.model = &english, .words = words, .max_words = 64, .confidence = true};
    assert(sprig_parse(&parser, keys, NULL, &tree) == SPRIG_NULL_POINTER);
    parser.workspace = (char *)calloc(size + 1, 1) + 1;
    parser.workspace_size = size - 1;
    assert(sprig_parse(&parser, keys, NULL, &tree) == SPRIG_WORKSPACE_TOO_SMALL);
    parser.workspace_size = size;
    assert(sprig_parse(&parser, text("caf\xe9"), NULL, &tree) == SPRIG_NOT_UTF8);
    assert(sprig_parse(&parser, (SprigText){0}, NULL, &tree) == SPRIG_OK && tree.length == 0);

    /* A cancel at each call of the hook in turn, until a parse ends first. */
    int left, calls = 0;
    parser.hook = count_down;
    parser.hook_context = &left;
    while (left = calls++, sprig_parse(&parser, keys, NULL, &tree) == SPRIG_CANCELLED) {}
    assert(calls > 50 && tree.length == 5 && sprig_text_is(words[3].relation, "obj"));
    assert(words[3].start == 13 && words[3].end == 17 && words[3].head == 1);
    assert(sprig_probability(tree.confidence) > 0.5f && tree.confidence < 0);
    assert(tree.confidence <= words[3].confidence);
    parser.hook = NULL;

    parser.confidence = false;
    assert(sprig_parse(&parser, text("Don't go."), NULL, &tree) == SPRIG_OK && tree.length == 4);
    assert(!words[0].continues_token && words[1].continues_token && !words[2].continues_token);
    assert(words[0].confidence == INT32_MIN && sprig_probability(tree.confidence) < 1e-6f);

    SprigToken tokens[65] = {{text("They"), {0}}, {text("bark"), text("INTJ")}};
    assert(sprig_parse_tokens(&parser, tokens, 2, &tree) == SPRIG_OK);
    assert(sprig_text_is(words[0].tag, "PRON") && sprig_text_is(words[1].tag, "INTJ"));
    assert(sprig_parse_tokens(&parser, tokens, 65, &tree) == SPRIG_TOO_LONG && tree.length == 65);
    assert(strstr(sprig_message(SPRIG_TOO_LONG), "raise max_words") && *sprig_message(-1));

    SprigText whole = read_file(arguments[2]);
    size_t position = whole.length + 1;
    assert(sprig_parse(&parser, whole, &position, &tree) == SPRIG_BAD_POSITION);
    for (position = 0; position < whole.length;) {
        SprigStatus status = sprig_parse(&parser, whole, &position, &tree);
        assert(status == SPRIG_OK || status == SPRIG_TOO_LONG);
        for (size_t index = 0; status == SPRIG_OK && index < tree.length; index++) {
            printf("%u %u %u\n", words[index].start, words[index].end, words[index].head);
        }
    }
}
