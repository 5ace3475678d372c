/* Prints a tree for each sentence of a text. It needs no C library. */
#include <sprig.h>

/* From `trainer export en --format c --output model.c`. */
extern const unsigned char model[];
extern const size_t model_size;

/* From host.c or stm32f405.c. */
void print(const char *text, size_t length);
void print_number(size_t number);

#define TEXT(literal) ((SprigText){literal, sizeof literal - 1})
#define MAX_WORDS 32

static SprigModel english;
static unsigned char workspace[26 * 1024];
static SprigWord words[MAX_WORDS];

static bool feed_watchdog(void *calls) {
    ++*(unsigned *)calls;
    return false; /* true would cancel the parse */
}

static int fail(SprigStatus status) {
    for (const char *letter = sprig_message(status); *letter; letter++) print(letter, 1);
    print("\n", 1);
    return 1;
}

int main(void) {
    SprigStatus status = sprig_model_open(&english, model, model_size, NULL);
    if (status != SPRIG_OK) return fail(status);

    static unsigned calls;
    static const SprigParser parser = {
        .model = &english,
        .workspace = workspace,
        .workspace_size = sizeof workspace,
        .words = words,
        .max_words = MAX_WORDS,
        .hook = feed_watchdog,
        .hook_context = &calls,
    };
    SprigText text = TEXT("She gave him the keys. Don't open the door of Zoë's café!");
    SprigTree tree;
    for (size_t position = 0; position < text.length;) {
        status = sprig_parse(&parser, text, &position, &tree);
        if (status != SPRIG_OK) return fail(status);
        for (const SprigWord *word = words; word < words + tree.length; word++) {
            print(word->form.start, word->form.length);
            print(" ", 1);
            print(word->relation.start, word->relation.length);
            print(" ", 1);
            print_number(word->head);
            print("\n", 1);
        }
    }
    return 0;
}
