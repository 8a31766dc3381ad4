// Optional: tells cairn which values of a verb's arguments are worth trying now.
#define CAIRN_INTERNAL
#include "cairn.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  CairnValue* values;
  size_t count;
} Offered;

struct CairnChoices {
  const CairnVerb* verbs;
  Offered (*for_verb)[CAIRN_MOST_ARGUMENTS];
};

static Offered* find_offered(const CairnChoices* choices, const char* verb, const char* argument) {
  for (size_t i = 0; choices->verbs[i].name; ++i) {
    if (strcmp(choices->verbs[i].name, verb) != 0) continue;
    const CairnArgument* arguments = choices->verbs[i].args;
    for (size_t k = 0; k < CAIRN_MOST_ARGUMENTS && arguments[k].name; ++k) {
      if (strcmp(arguments[k].name, argument) == 0) return &choices->for_verb[i][k];
    }
  }
  cairn_die("a choice is for `%s` of `%s`, which is not declared", argument, verb);
}

void cairn_choice(CairnChoices* choices, const char* verb, CairnValue value) {
  Offered* offered = find_offered(choices, verb, value.name ? value.name : "");
  value.name = NULL;
  if (value.text) value.text = cairn_copy(value.text, SIZE_MAX);
  CAIRN_APPEND(offered->values, offered->count) = value;
}

static void tell_and_free(CairnReply* reply, const char* argument, Offered offered) {
  cairn_reply_open(reply, argument, "[");
  for (size_t i = 0; i < offered.count; ++i) {
    cairn_reply_add(reply, offered.values[i]);
    free((void*)offered.values[i].text);
  }
  cairn_reply_close(reply, "]");
  free(offered.values);
}

static void tell_verb(CairnReply* reply, const CairnVerb* verb, const Offered* offered) {
  size_t told = 0;
  for (size_t i = 0; i < CAIRN_MOST_ARGUMENTS; ++i) {
    if (offered[i].count == 0) continue;
    if (told++ == 0) cairn_reply_open(reply, verb->name, "{");
    tell_and_free(reply, verb->args[i].name, offered[i]);
  }
  if (told > 0) cairn_reply_close(reply, "}");
}

static void tell_choices(CairnReply* reply, const CairnGame* game, const void* state) {
  size_t count = 0;
  while (game->verbs[count].name) ++count;
  CairnChoices choices = {game->verbs,
                          cairn_allocated(calloc(count + 1, sizeof *choices.for_verb))};
  game->choices(state, &choices);
  cairn_reply_open(reply, "choices", "{");
  for (size_t i = 0; i < count; ++i) tell_verb(reply, &game->verbs[i], choices.for_verb[i]);
  cairn_reply_close(reply, "}");
  free(choices.for_verb);
}

__attribute__((constructor)) static void install(void) {
  cairn_modules.tell_choices = tell_choices;
}
