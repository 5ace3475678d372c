/* The layouts, values and prototypes of the released sprig.h. Compiling it is the check. */
#include <sprig.h>

#define HAS_TYPE(value, ...) _Static_assert(_Generic(value, __VA_ARGS__: 1, default: 0), #value)
#define VALUE(name, value) _Static_assert(name == value, #name)

/* Declares the released struct beside today's, which must have its size and alignment. */
#define STRUCT(name, ...)                                                      \
    typedef struct { __VA_ARGS__ } Released##name;                             \
    HAS_TYPE((name *)0, struct name *);                                        \
    _Static_assert(sizeof(name) == sizeof(Released##name), "size of " #name);  \
    _Static_assert(_Alignof(name) == _Alignof(Released##name), "alignment of " #name)
#define FIELD(name, field)                                                     \
    HAS_TYPE(&((name *)0)->field, __typeof__(&((Released##name *)0)->field));  \
    _Static_assert(offsetof(name, field) == offsetof(Released##name, field), #name "." #field)

_Static_assert(sizeof(SprigStatus) == sizeof(int32_t), "SprigStatus");
VALUE(SPRIG_OK, 0);
VALUE(SPRIG_NULL_POINTER, 1);
VALUE(SPRIG_NOT_A_MODEL, 2);
VALUE(SPRIG_LATER_FORMAT, 3);
VALUE(SPRIG_DAMAGED_MODEL, 4);
VALUE(SPRIG_MISSING_FEATURE, 5);
VALUE(SPRIG_NOT_UTF8, 6);
VALUE(SPRIG_TOO_LONG, 7);
VALUE(SPRIG_WORKSPACE_TOO_SMALL, 8);
VALUE(SPRIG_BAD_BOUND, 9);
VALUE(SPRIG_MISSING_TAG, 10);
VALUE(SPRIG_CANCELLED, 11);
VALUE(SPRIG_NO_CONFIDENCE, 12);
VALUE(SPRIG_BAD_POSITION, 13);

STRUCT(SprigModel, size_t opened; size_t opaque[255];);

STRUCT(SprigText, const char *start; size_t length;);
FIELD(SprigText, start);
FIELD(SprigText, length);

STRUCT(SprigWord, SprigText form, tag, relation; uint32_t start, end, head; int32_t confidence;
       bool continues_token;);
FIELD(SprigWord, form);
FIELD(SprigWord, tag);
FIELD(SprigWord, relation);
FIELD(SprigWord, start);
FIELD(SprigWord, end);
FIELD(SprigWord, head);
FIELD(SprigWord, confidence);
FIELD(SprigWord, continues_token);

STRUCT(SprigParser, const SprigModel *model; void *workspace; size_t workspace_size;
       SprigWord *words; size_t max_words; bool confidence; bool (*hook)(void *);
       void *hook_context;);
FIELD(SprigParser, model);
FIELD(SprigParser, workspace);
FIELD(SprigParser, workspace_size);
FIELD(SprigParser, words);
FIELD(SprigParser, max_words);
FIELD(SprigParser, confidence);
FIELD(SprigParser, hook);
FIELD(SprigParser, hook_context);

STRUCT(SprigTree, size_t length; int32_t confidence;);
FIELD(SprigTree, length);
FIELD(SprigTree, confidence);

STRUCT(SprigToken, SprigText form, tag;);
FIELD(SprigToken, form);
FIELD(SprigToken, tag);

/* A new field in a struct's padding moves nothing, but is missing from these. */
#pragma GCC diagnostic error "-Wmissing-field-initializers"
const SprigWord word = {{"", 0}, {"", 0}, {"", 0}, 1, 2, 3, 4, true};
const SprigParser parser = {NULL, NULL, 1, NULL, 2, true, NULL, NULL};
const SprigTree tree = {1, 2};

HAS_TYPE(&sprig_model_open, SprigStatus (*)(SprigModel *, const void *, size_t, SprigText *));
HAS_TYPE(&sprig_probability, float (*)(int32_t));
HAS_TYPE(&sprig_workspace_size, size_t (*)(const SprigModel *, size_t, bool));
HAS_TYPE(&sprig_parse, SprigStatus (*)(const SprigParser *, SprigText, size_t *, SprigTree *));
HAS_TYPE(&sprig_parse_tokens,
         SprigStatus (*)(const SprigParser *, const SprigToken *, size_t, SprigTree *));
HAS_TYPE(&sprig_message, const char *(*)(int32_t));
HAS_TYPE(&sprig_text_is, bool (*)(SprigText, const char *));
