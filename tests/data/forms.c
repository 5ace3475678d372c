/* Prints each word's form, relation and head. Its arguments are a model file and a text. */
#undef NDEBUG
#include <assert.h>
#include <sprig.h>
#include <stdio.h>
#include <string.h>

#define BOUND 32

int main(int count, char **arguments) {
    static _Alignas(64) char bytes[1 << 18], workspace[1 << 16];
    static SprigModel model;
    static SprigWord words[BOUND];
    assert(count == 3);
    FILE *file = fopen(arguments[1], "rb");
    assert(file);
    assert(sprig_model_open(&model, bytes, fread(bytes, 1, sizeof bytes, file), NULL) == SPRIG_OK);

    SprigParser parser = {.model = &model, .workspace = workspace,
                          .workspace_size = sizeof workspace, .words = words, .max_words = BOUND};
    SprigText text = {arguments[2], strlen(arguments[2])};
    SprigTree tree;
    size_t position = 0;
    do {
        assert(sprig_parse(&parser, text, &position, &tree) == SPRIG_OK);
        for (const SprigWord *word = words; word < words + tree.length; word++) {
            printf("%.*s %.*s %u\n", (int)word->form.length, word->form.start,
                   (int)word->relation.length, word->relation.start, word->head);
        }
    } while (tree.length > 0);
}
