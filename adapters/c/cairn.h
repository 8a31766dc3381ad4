// Plugs a game in C or C++ into cairn, the replay and fuzzing harness for loot games.
//
// A list ends with a zeroed element, which the macros add. What the game passes is copied at once.
#ifndef CAIRN_ADAPTER_H
#define CAIRN_ADAPTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __MINGW_PRINTF_FORMAT
#define CAIRN_PRINTF(place) __attribute__((format(__MINGW_PRINTF_FORMAT, place, (place) + 1)))
#else
#define CAIRN_PRINTF(place) __attribute__((format(printf, place, (place) + 1)))
#endif

#ifdef __cplusplus
extern "C++" {
#include <type_traits>

// C++ has no compound literals. A list lives until its thread comes to the same place again.
template <class Element, int place, size_t count>
static const Element* cairn_list(const Element (&elements)[count]) {
  static thread_local Element kept[count];
  for (size_t i = 0; i < count; ++i) kept[i] = elements[i];
  return kept;
}

template <class Element, size_t count>
constexpr size_t cairn_count(const Element (&)[count]) {
  return count;
}
}
#define CAIRN_LIST(type, ...) (cairn_list<type, __COUNTER__>({__VA_ARGS__}))
#define CAIRN_END \
  {}
extern "C" {
#else
#define CAIRN_LIST(type, ...) ((type const[]){__VA_ARGS__})
#define CAIRN_END \
  { 0 }
#endif

#define CAIRN_NAMES(...) CAIRN_LIST(const char*, __VA_ARGS__, NULL)

enum { CAIRN_MOST_ARGUMENTS = 8, CAIRN_MOST_ROLLS = 8 };

// Values

typedef enum { CAIRN_INTEGER, CAIRN_REAL, CAIRN_NAME, CAIRN_JSON, CAIRN_ID } CairnKind;

// A name is text, and so is JSON. An id is its text, or its integer if it has no text.
typedef struct {
  const char* name;
  CairnKind kind;
  int64_t integer;
  double real;
  const char* text;
} CairnValue;

#define CAIRN_VALUES(...) CAIRN_LIST(CairnValue, __VA_ARGS__, CAIRN_END)

CairnValue cairn_integer(const char* name, int64_t integer);
CairnValue cairn_real(const char* name, double real);
CairnValue cairn_text(const char* name, const char* text);
CairnValue cairn_json(const char* name, const char* json);
// Gives a zeroed value if there is none of that name.
CairnValue cairn_find(const CairnValue* values, const char* name);

// Draws

// Wraps an integer from the game's own generator, so that cairn can name its file and line.
#define CAIRN_TRACED(draw)                                                                       \
  (cairn_tracing ? (__typeof__((draw) % 1))cairn_note_draw((uint64_t)(draw), __FILE__, __LINE__) \
                 : (draw))
extern bool cairn_tracing;
uint64_t cairn_note_draw(uint64_t value, const char* file, int line);

// SplitMix64, seeded by assignment. It gives the same numbers in each of cairn's libraries.
typedef uint64_t CairnDice;
#define CAIRN_BELOW(dice, bound) CAIRN_TRACED(cairn_below(dice, bound))
int cairn_below(CairnDice* dice, int bound);

// What the rules tell cairn

// Those whose count is 0 are left out.
typedef struct CairnGoods {
  const char* kind;
  int64_t count;
  CairnValue id;
  CairnValue rolls[CAIRN_MOST_ROLLS];
  bool unique;
  const char *name, *rarity;
  int64_t limit;                      // Unless 0, what the count of this one stack may not pass.
  const struct CairnGoods* contents;  // A list. Each one of a stack holds that much.
} CairnGoods;

#define CAIRN_GOODS(...) CAIRN_LIST(CairnGoods, __VA_ARGS__, CAIRN_END)

CairnGoods cairn_stack(const char* kind, int64_t count);
CairnGoods cairn_thing(const char* kind, int64_t id);

// A drop if it has a source, or else an exchange or a gift.
typedef struct {
  const CairnGoods *made, *spent;
  const char *source, *table, *recipient;
  bool renews, varies;
} CairnEntry;

typedef struct CairnTick CairnTick;

void cairn_emit(CairnTick* tick, const char* event, const CairnValue* fields);
// Adds an entry of its own to the ledger.
void cairn_enter(CairnTick* tick, CairnEntry entry);
// One action's calls of these are one exchange. In end_of_tick each call is an entry.
void cairn_made(CairnTick* tick, CairnGoods goods);
void cairn_spent(CairnTick* tick, CairnGoods goods);
// Marks the exchange of the action in play as a bet, or as having a moving price.
void cairn_varies(CairnTick* tick);
void cairn_always(CairnTick* tick, bool holds, const char* property, const char* detail_format, ...)
    CAIRN_PRINTF(4);
void cairn_sometimes(CairnTick* tick, bool reached, const char* situation);
void cairn_progress(CairnTick* tick, const char* name, double value);

// Name each holder once, and then list its goods. "player N" is that player's own.
typedef struct CairnHoldings CairnHoldings;
void cairn_holder(CairnHoldings* holdings, const char* name_format, ...) CAIRN_PRINTF(2);
void cairn_hold(CairnHoldings* holdings, CairnGoods goods);

// The state's fields, from which the library saves, loads, hashes and derives the schema

typedef enum { CAIRN_SIGNED, CAIRN_UNSIGNED, CAIRN_FLOAT, CAIRN_CHARS, CAIRN_NESTED } CairnLayout;

typedef struct CairnField {
  const char* name;
  size_t offset, size, element_size;
  CairnLayout layout;
  const struct CairnField* fields;
} CairnField;

// clang-format off
#ifdef __cplusplus
extern "C++" template <class Number> constexpr CairnLayout cairn_layout() {
  static_assert(std::is_arithmetic<Number>::value || std::is_enum<Number>::value, "not a number");
  return std::is_floating_point<Number>::value ? CAIRN_FLOAT
      : std::is_unsigned<Number>::value || std::is_same<Number, char>::value ? CAIRN_UNSIGNED
      : CAIRN_SIGNED;
}
#define CAIRN_LAYOUT(number) cairn_layout<__typeof__(number)>()
#else
#define CAIRN_LAYOUT(number) _Generic((number), float: CAIRN_FLOAT, double: CAIRN_FLOAT, \
    signed char: CAIRN_SIGNED, short: CAIRN_SIGNED, int: CAIRN_SIGNED, long: CAIRN_SIGNED, \
    long long: CAIRN_SIGNED, bool: CAIRN_UNSIGNED, char: CAIRN_UNSIGNED, \
    unsigned char: CAIRN_UNSIGNED, unsigned short: CAIRN_UNSIGNED, unsigned: CAIRN_UNSIGNED, \
    unsigned long: CAIRN_UNSIGNED, unsigned long long: CAIRN_UNSIGNED)
#endif
#define CAIRN_MEMBER(type, member, element, layout, fields) {#member, offsetof(type, member), \
    sizeof(((type*)0)->member), sizeof(((type*)0)->element), layout, fields}
// clang-format on
#define CAIRN_NUMBERS(type, member, element) \
  CAIRN_MEMBER(type, member, element, CAIRN_LAYOUT(((type*)0)->element), NULL)

#define CAIRN_FIELD(type, member) CAIRN_NUMBERS(type, member, member)
#define CAIRN_ARRAY(type, member) CAIRN_NUMBERS(type, member, member[0])
#define CAIRN_GRID(type, member) CAIRN_NUMBERS(type, member, member[0][0])
#define CAIRN_STRING(type, member) CAIRN_MEMBER(type, member, member, CAIRN_CHARS, NULL)
#define CAIRN_STRUCT(type, member, fields) CAIRN_MEMBER(type, member, member, CAIRN_NESTED, fields)
#define CAIRN_STRUCTS(type, member, fields) \
  CAIRN_MEMBER(type, member, member[0], CAIRN_NESTED, fields)

// Queued commands

// Stands for the action in play. It is plain data, which the state may keep for any number of
// ticks.
typedef struct {
  uint32_t player, verb;
  uint64_t tick, index;
} CairnTicket;

extern const CairnField cairn_ticket_fields[];  // For CAIRN_STRUCT.
CairnTicket cairn_ticket(const CairnTick* tick);
// Rejects that action, from end_of_tick or a later verb.
void cairn_reject_queued(CairnTick* tick, CairnTicket ticket, const char* reason);

// The game

// Arguments stand in their declared order, and need neither name nor kind.
typedef struct {
  uint32_t player;
  const char* verb;
  CairnValue args[CAIRN_MOST_ARGUMENTS];
} CairnAction;

typedef struct {
  const char* name;
  CairnKind kind;
  int64_t min, max;
  double real_min, real_max;
  const char* choices;  // A JSON list.
  const char* field;    // For an id. By default "id", which takes the ids of goods.
} CairnArgument;

// `play` returns NULL, or its reason to reject the action. A game with its own loop has none.
typedef struct {
  const char* name;
  const char* (*play)(void* state, CairnTick* tick, const CairnAction* action);
  CairnArgument args[CAIRN_MOST_ARGUMENTS];
} CairnVerb;

typedef struct {
  uint64_t seed;
  const CairnValue* setup;
  const CairnValue* pack;  // Each file's name and text.
  int rules;
  const char* folder;  // For a game that restarts or has fallible calls. Empty when the run begins.
  int restarts;
  CairnTick* tick;  // Takes the ledger's entries for what a restart makes, such as new stock.
} CairnStart;

// A value that is worth trying now, under the name of the verb's argument. Needs cairn_choices.c.
typedef struct CairnChoices CairnChoices;
void cairn_choice(CairnChoices* choices, const char* verb, CairnValue value);

typedef struct CairnReply CairnReply;
void cairn_suggest_tick(CairnReply* reply, const CairnAction* actions, size_t count);
void cairn_reply_view(CairnReply* reply, const CairnValue* view);
// A drawing is its size, and then any number of shapes.
void cairn_draw_size(CairnReply* reply, int width, int height);
void cairn_draw_shape(CairnReply* reply, const CairnValue* shape);
void cairn_reply_world(CairnReply* reply, const CairnValue* setup, const CairnValue* pack);

// The numbers that cairn plays as. Without them it reads the holders' names.
typedef struct {
  const uint32_t* numbers;
  size_t count;
} CairnPlayers;

#ifdef __cplusplus
#define CAIRN_PLAYERS(...) \
  (CairnPlayers{CAIRN_LIST(uint32_t, __VA_ARGS__), cairn_count<uint32_t>({__VA_ARGS__})})
#else
#define CAIRN_PLAYERS(...)                           \
  ((CairnPlayers){CAIRN_LIST(uint32_t, __VA_ARGS__), \
                  sizeof CAIRN_LIST(uint32_t, __VA_ARGS__) / sizeof(uint32_t)})
#endif

// Only the first four are needed. docs/adapters.md says what the others give.
typedef struct {
  const char* name;
  size_t state_size;
  const char* (*start)(void* zeroed_state, const CairnStart* start);  // NULL, or why it cannot.
  const CairnVerb* verbs;
  const CairnField* fields;
  void (*holdings)(const void* state, CairnHoldings* holdings);
  bool ledger, fresh_process;
  void (*end_of_tick)(void* state, CairnTick* tick);
  bool (*finished)(const void* state);
  void (*release)(void* state);
  void (*suggest)(const void* state, CairnDice* dice, int players, CairnReply* reply);
  void (*observe)(const void* state, uint32_t player, CairnReply* reply);
  void (*draw)(const void* state, CairnReply* reply);
  void (*world)(CairnDice* dice, CairnReply* reply);
  const char *const *loot_events, *const *checks, *const *situations, *const *opaque;
  const char* odds;  // A JSON object.
  const CairnValue *pack, *declares;
  CairnPlayers players;
  void (*choices)(const void* state, CairnChoices* choices);
  bool restart;                        // `start` can make the state again from its folder.
  bool durable;                        // What an action did is stored by the time it ends.
  const char* const* durable_holders;  // Or only for these. A * stands for any text.
  const char* const* atomic;           // Verbs that leave each holder as before or as after.
} CairnGame;

// Answers cairn until it hangs up: at CAIRN_ADDRESS if that is set, or else on standard input and
// output, and then the game's prints go to standard error. A fatal signal prints its place there.
void cairn_serve(const CairnGame* game);

// The same for a game that owns its loop. `play` is called for each run, which finishes if it
// returns. It calls cairn_next_action where it would wait for a key, and is left by longjmp.
void cairn_serve_loop(const CairnGame* game, void (*play)(void* state, CairnTick* tick));
const CairnAction* cairn_next_action(void);
void cairn_reject_action(const char* reason);

// Live servers and their clients. Windows and macOS have no recorder.

// One output for any number of runs, threads and forked children. What the output has room for is
// written at once. The rest joins a backlog, which a thread writes, and for which exit() and a
// fatal signal wait. It ignores SIGPIPE unless the game handles that.
typedef struct CairnRecorder CairnRecorder;
CairnRecorder* cairn_recorder_open(int descriptor, size_t backlog_bytes);
size_t cairn_recorder_dropped_lines(CairnRecorder* recorder);
// Waits at most so long for the backlog. True if all is out.
bool cairn_recorder_flush(CairnRecorder* recorder, int timeout_ms);
// Waits for the backlog, until the reader has taken nothing for so long. Returns the dropped lines,
// and says so on standard error if there are any. Call it before _exit() or exec().
size_t cairn_recorder_close(CairnRecorder* recorder, int timeout_ms);

typedef struct CairnRun CairnRun;
// The recorder may be NULL. Returns NULL if the game refuses the start.
CairnRun* cairn_run_start(const CairnGame* game, CairnStart start, CairnRecorder* recorder);
void* cairn_run_state(CairnRun* run);
const char* cairn_run_id(const CairnRun* run);
// Plays a tick. `rejections`, unless NULL, gets each action's reason or NULL.
void cairn_run_step(CairnRun* run, const CairnAction* actions, size_t count,
                    const char** rejections);
// Ends the recording, and frees the run.
void cairn_run_stop(CairnRun* run);

// A client's own picture of its player's goods. Fill in the first four, and perhaps the next two.
typedef struct {
  FILE* output;
  const char *game, *run;
  uint32_t player;
  int lag;
  const char* const* fields;
  bool started;
  uint64_t shown;
} CairnView;

enum { CAIRN_NO_TICK = -1 };
// Call this at every update. Only changes are written.
void cairn_view_show(CairnView* view, int64_t tick, const CairnGoods* goods);

// Between cairn.c and the optional modules, and of no use to a game. It stands here so that cairn.c
// needs no third file.
#ifdef CAIRN_INTERNAL

// The parts of a step are its actions, by index, and then end_of_tick.
#define CAIRN_NO_PART SIZE_MAX

// Both give the number of bytes, as read() and write() do.
typedef struct {
  ptrdiff_t (*read)(char* bytes, size_t size);
  ptrdiff_t (*write)(const char* bytes, size_t size);
  void (*close)(void);
} CairnLine;

typedef struct {
  bool game_is_fallible;
  void (*begin_step)(const char* faults_json, size_t actions);
  void (*begin_part)(size_t part);
  void (*tell_calls)(CairnReply* reply);
  char* (*make_folder)(void);  // NULL if it cannot.
  void (*remove_folder)(const char* folder);
  const char* (*end_life)(const char* folder);  // NULL, or why the process is unfit for another.
} CairnFaults;

typedef struct {
  bool (*works)(void);
  void (*begin_part)(size_t part);
  void (*tell_lines)(CairnReply* reply);
  void (*tell_source)(CairnReply* reply);
} CairnCoverage;

// Each module sets its own before main().
typedef struct {
  const CairnLine* (*connect)(const char* address);  // Exits if it cannot.
  void (*tell_choices)(CairnReply* reply, const CairnGame* game, const void* state);
  const CairnFaults* faults;
  const CairnCoverage* coverage;
} CairnModules;

extern CairnModules cairn_modules;

// In a list, keys and names are NULL.
void cairn_reply_open(CairnReply* reply, const char* key, const char* bracket);
void cairn_reply_add(CairnReply* reply, CairnValue value);
void cairn_reply_close(CairnReply* reply, const char* bracket);

// The members of an object, or the elements of a list, whose names are empty.
CairnValue* cairn_parse(const char* json);
void cairn_free_values(const CairnValue* values);

bool cairn_was_rejected(size_t part);
// Replies to the step in play, and leaves it by longjmp.
_Noreturn void cairn_stop_step(void);

// For a mistake in the adapter, or a lack of memory.
_Noreturn void cairn_die(const char* format, ...) CAIRN_PRINTF(1);
void* cairn_allocated(void* memory);
char* cairn_copy(const char* text, size_t most_bytes);
// Makes room for one more in an array that has only grown by this.
void* cairn_grown(void* array, size_t count, size_t element_size);
#define CAIRN_APPEND(array, count) \
  (*((array) = cairn_grown(array, count, sizeof *(array)), &(array)[(count)++]))

#endif

#ifdef __cplusplus
}
#endif

#endif
