/* Prints each argument's outcome as JSON, and checks the typed code on learned readings. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "voice.h"
#include "voice.c"

static void put(void *file, SprigText piece) { fwrite(piece.start, 1, piece.length, file); }
static SprigText text(const char *string) { return (SprigText){string, strlen(string)}; }

int main(int count, char **arguments) {
    static SprigGrammar grammar;
    static unsigned char workspace[16 * 1024];
    SprigInterpreter interpreter = {&grammar, workspace, sizeof workspace, 16, NULL, NULL, NULL};
    SprigOutcome outcome;
    assert(sprig_grammar_open(&grammar, voice, voice_size, NULL) == SPRIG_OK);
    for (int index = 1; index < count; index++) {
        assert(sprig_understand(&interpreter, text(arguments[index]), &outcome) == SPRIG_OK);
        sprig_outcome_json(&outcome, put, stdout);
        putchar('\n');
    }

    voice_intent intent;
    sprig_understand(&interpreter, text("brew a big mocha and lock the door"), &outcome);
    assert(voice_intent_of(&outcome, 0, &intent) && intent.kind == VOICE_ORDER_COFFEE);
    assert(intent.slots.order_coffee.has_size && sprig_text_is(intent.slots.order_coffee.size, "large"));
    assert(sprig_command_confidence(&outcome, 0) >= SPRIG_ONE / 10 * 7);
    assert(outcome.command_count == 2 && sprig_command_confidence(&outcome, 1) == -1);

    sprig_understand(&interpreter, text("dim the lamp"), &outcome);
    assert(outcome.reason == SPRIG_REASON_INCOMPLETE && sprig_command_intent(&outcome, 0).length == 0);
    assert(sprig_outcome_reveal(&outcome) == 1 && sprig_text_is(sprig_command_intent(&outcome, 0), "Dim"));
    return 0;
}
