// The library behind cairn.h. It is one file so that a game can take it in by copying two.
//
// In this order: writing and reading JSON, the state, ticks and holdings, the declaration, fatal
// signals, the recorder, recordings, runs, the line to cairn, the protocol, and views.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#define CAIRN_INTERNAL
#include "cairn.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#if !defined(_WIN32) && !defined(__APPLE__)
#define HAS_RECORDER
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#endif

#ifdef __GLIBC__
#include <execinfo.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#endif

CairnModules cairn_modules;

void cairn_die(const char* format, ...) {
  va_list values;
  va_start(values, format);
  fputs("cairn: ", stderr);
  vfprintf(stderr, format, values);
  fputs("\n", stderr);
  va_end(values);
  abort();
}

void* cairn_allocated(void* memory) {
  if (!memory) cairn_die("out of memory");
  return memory;
}

void* cairn_grown(void* array, size_t count, size_t element_size) {
  const bool is_full = (count & (count - 1)) == 0;
  return is_full ? cairn_allocated(realloc(array, (count ? 2 * count : 1) * element_size)) : array;
}

char* cairn_copy(const char* text, size_t most_bytes) {
  size_t size = 0;
  while (size < most_bytes && text[size]) ++size;
  return memcpy(cairn_allocated(calloc(size + 1, 1)), text, size);
}

static bool is_among(const char* const* names, const char* name) {
  for (; names && *names; ++names) {
    if (strcmp(*names, name) == 0) return true;
  }
  return false;
}

// Values and draws

CairnValue cairn_integer(const char* name, int64_t integer) {
  return (CairnValue){.name = name, .kind = CAIRN_INTEGER, .integer = integer};
}

CairnValue cairn_real(const char* name, double real) {
  return (CairnValue){.name = name, .kind = CAIRN_REAL, .real = real};
}

CairnValue cairn_text(const char* name, const char* text) {
  return (CairnValue){.name = name, .kind = CAIRN_NAME, .text = text};
}

CairnValue cairn_json(const char* name, const char* json) {
  return (CairnValue){.name = name, .kind = CAIRN_JSON, .text = json};
}

CairnValue cairn_find(const CairnValue* values, const char* name) {
  for (; values && values->name; ++values) {
    if (strcmp(values->name, name) == 0) return *values;
  }
  return (CairnValue){0};
}

CairnGoods cairn_stack(const char* kind, int64_t count) {
  return (CairnGoods){.kind = kind, .count = count};
}

CairnGoods cairn_thing(const char* kind, int64_t id) {
  return (CairnGoods){.kind = kind, .count = 1, .id = cairn_integer("id", id)};
}

int cairn_below(CairnDice* dice, int bound) {
  uint64_t mixed = *dice += 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
  mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
  return (int)((mixed ^ mixed >> 31) % (uint64_t)bound);
}

// Writing JSON

typedef struct {
  char* bytes;
  size_t size, room;
} Text;

static const char* chars(const Text* text) { return text->size > 0 ? text->bytes : ""; }

static void discard(Text* text) {
  free(text->bytes);
  *text = (Text){0};
}

static char* extend(Text* text, size_t size) {
  if (!text->bytes || text->size + size >= text->room) {
    text->room = 2 * (text->size + size) + 64;
    text->bytes = cairn_allocated(realloc(text->bytes, text->room));
  }
  text->size += size;
  text->bytes[text->size] = '\0';
  return text->bytes + text->size - size;
}

static void put_bytes(Text* text, const char* bytes, size_t size) {
  memcpy(extend(text, size), bytes, size);
}

static void put(Text* text, const char* bytes) { put_bytes(text, bytes, strlen(bytes)); }

static void cut(Text* text, size_t size) {
  text->size = size;
  extend(text, 0);
}

static void put_list(Text* text, const char* format, va_list values) {
  char small[64];
  va_list again;
  va_copy(again, values);
  const int size = vsnprintf(small, sizeof small, format, again);
  va_end(again);
  if (size >= (int)sizeof small) {
    vsnprintf(extend(text, (size_t)size), (size_t)size + 1, format, values);
  } else if (size > 0) {
    put_bytes(text, small, (size_t)size);
  }
}

CAIRN_PRINTF(2) static void put_format(Text* text, const char* format, ...) {
  va_list values;
  va_start(values, format);
  put_list(text, format, values);
  va_end(values);
}

static void separate(Text* text) {
  if (text->size > 0 && !strchr("[{:,\n", text->bytes[text->size - 1])) put(text, ",");
}

// 0 for bytes that are not UTF-8.
static size_t character_size(const unsigned char* at) {
  if (*at < 0x80) return 1;
  const size_t size = *at < 0xC2 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : *at < 0xF5 ? 4 : 0;
  const unsigned least = *at == 0xE0 ? 0xA0 : *at == 0xF0 ? 0x90 : 0x80;
  const unsigned most = *at == 0xED ? 0x9F : *at == 0xF4 ? 0x8F : 0xBF;
  if (at[1] < least || at[1] > most) return 0;
  for (size_t i = 2; i < size; ++i) {
    if ((at[i] & 0xC0) != 0x80) return 0;
  }
  return size;
}

static void put_code_point(Text* text, unsigned point) {
  static const unsigned leads[] = {0, 0xC0, 0xE0, 0xF0};
  const int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  *extend(text, 1) = (char)(leads[more] | point >> 6 * more);
  for (int i = more - 1; i >= 0; --i) *extend(text, 1) = (char)(0x80 | (point >> 6 * i & 0x3F));
}

// A byte that is not UTF-8 travels as the character for private use that lies so far above it.
enum { STRAY_BYTES = 0x10FE00 };

// Returns the next character.
static const char* put_character(Text* text, const char* at) {
  const unsigned char first = (unsigned char)*at;
  const size_t size = character_size((const unsigned char*)at);
  if (size == 0) {
    put_code_point(text, STRAY_BYTES + (unsigned)first);
  } else if (first < ' ' || first == '"' || first == '\\') {
    put_format(text, "\\u%04x", first);
  } else {
    put_bytes(text, at, size);
  }
  return at + (size == 0 ? 1 : size);
}

static void put_string(Text* text, const char* string) {
  separate(text);
  put(text, "\"");
  while (string && *string) string = put_character(text, string);
  put(text, "\"");
}

static void put_key(Text* text, const char* key) {
  put_string(text, key);
  put(text, ":");
}

static void put_element(Text* text, const char* json) {
  separate(text);
  put(text, json);
}

// The game may have set a locale with a decimal comma.
static void put_real(Text* text, double real) {
  if (!isfinite(real)) {
    put_format(text, "\"%g\"", real);
    return;
  }
  char printed[48];
  snprintf(printed, sizeof printed, "%.17g", real);
  const char* point = printed + strspn(printed, "+-e0123456789");
  put_bytes(text, printed, (size_t)(point - printed));
  if (*point) put_format(text, ".%s", point + strcspn(point, "0123456789"));
}

// A value with no name is an element of a list.
static void put_value(Text* text, CairnValue value) {
  value.name ? put_key(text, value.name) : separate(text);
  if (value.kind == CAIRN_REAL) {
    put_real(text, value.real);
  } else if (value.kind == CAIRN_JSON) {
    const size_t start = text->size;
    put(text, value.text ? value.text : "null");
    for (char* at = text->bytes + start; (at = strchr(at, '\n'));) *at = ' ';
  } else if (value.kind == CAIRN_NAME || (value.kind == CAIRN_ID && value.text)) {
    put_string(text, value.text);
  } else {
    put_format(text, "%" PRId64, value.integer);
  }
}

static void put_if_given(Text* text, CairnValue value) {
  if (value.text) put_value(text, value);
}

static void put_flag(Text* text, const char* key, bool flag) {
  if (flag) put_value(text, cairn_json(key, "true"));
}

static void put_values(Text* text, const CairnValue* values) {
  for (; values && values->name; ++values) put_value(text, *values);
}

static void put_object(Text* text, const char* key, const CairnValue* values) {
  if (!values) return;
  put_key(text, key);
  put(text, "{");
  put_values(text, values);
  put(text, "}");
}

static void put_names(Text* text, const char* key, const char* const* names) {
  if (!names) return;
  put_key(text, key);
  put(text, "[");
  for (; *names; ++names) put_string(text, *names);
  put(text, "]");
}

static void put_enclosed(Text* text, const char* key, const char* brackets, const Text* inside) {
  put_key(text, key);
  put_bytes(text, &brackets[0], 1);
  put_bytes(text, chars(inside), inside->size);
  put_bytes(text, &brackets[1], 1);
}

static void put_if_any(Text* text, const char* key, const char* brackets, const Text* inside) {
  if (inside->size > 0) put_enclosed(text, key, brackets, inside);
}

static uint64_t digest(const char* text) {
  uint64_t hash = 0xCBF29CE484222325U;
  for (; *text; ++text) hash = (hash ^ (unsigned char)*text) * 0x100000001B3U;
  return hash;
}

static void put_digest(Text* text, const char* key, Text* digested) {
  put_key(text, key);
  put_format(text, "\"%016" PRIx64 "\"", digest(chars(digested)));
  discard(digested);
}

// Reading JSON. A value is a pointer to its first byte, or NULL if it is absent.

static const char* past_space(const char* at) { return at + strspn(at, " \t\r\n"); }

static const char* past_value(const char* at) {
  if (!strchr("\"[{", *at)) return at + strcspn(at, ",]} \t\r\n");
  for (size_t depth = 0; *at;) {
    const char opening = *at++;
    if (opening == '"') {
      while (*at && *at != '"') at += at[0] == '\\' && at[1] ? 2 : 1;
      if (*at) ++at;
    }
    depth += opening == '[' || opening == '{';
    depth -= opening == ']' || opening == '}';
    if (depth == 0) break;
  }
  return at;
}

// The elements of an object are its keys.
static const char* first_in(const char* container) {
  if (!container || (*container != '[' && *container != '{')) return NULL;
  const char* first = past_space(container + 1);
  return strchr("]}", *first) ? NULL : first;
}

static const char* value_of(const char* key) {
  const char* colon = past_space(past_value(key));
  return *colon == ':' ? past_space(colon + 1) : key;
}

static const char* next_after(const char* element) {
  const char* comma = past_space(past_value(value_of(element)));
  return *comma == ',' ? past_space(comma + 1) : NULL;
}

static bool is_string(const char* json, const char* plain) {
  const size_t size = strlen(plain);
  return json && *json == '"' && strncmp(json + 1, plain, size) == 0 && json[size + 1] == '"';
}

static const char* member(const char* object, const char* name) {
  for (const char* key = first_in(object); key; key = next_after(key)) {
    if (is_string(key, name)) return *value_of(key) == 'n' ? NULL : value_of(key);
  }
  return NULL;
}

static const char* unquoted(const char* json) { return !json ? "0" : json + (*json == '"'); }

// A negative number comes in two's complement.
static uint64_t read_integer(const char* json) { return strtoull(unquoted(json), NULL, 10); }

// strtod reads the point of the game's locale, so the number is given to it with none.
static double read_real(const char* json) {
  const char* number = unquoted(json);
  const size_t whole = strspn(number, "-0123456789");
  if (whole == 0 || (whole == 1 && *number == '-')) return strtod(number, NULL);  // inf or nan
  const char* fraction = number + whole + (number[whole] == '.');
  const size_t places = strspn(fraction, "0123456789");
  const bool has_exponent = fraction[places] == 'e' || fraction[places] == 'E';
  const int exponent = has_exponent ? (int)strtol(fraction + places + 1, NULL, 10) : 0;
  Text plain = {0};
  put_format(&plain, "%.*s%.*se%" PRId64, (int)whole, number, (int)places, fraction,
             exponent - (int64_t)places);
  const double real = strtod(chars(&plain), NULL);
  discard(&plain);
  return real;
}

static unsigned read_code_unit(const char** at) {
  char digits[5] = {0};
  memcpy(digits, *at, strnlen(*at, 4));
  *at += strlen(digits);
  return (unsigned)strtoul(digits, NULL, 16);
}

static const char* put_escaped(Text* text, const char* at) {
  static const char letters[] = "bfnrt";
  if (*at != 'u') {
    const char* letter = strchr(letters, *at);
    put_bytes(text, letter ? &"\b\f\n\r\t"[letter - letters] : at, 1);
    return at + 1;
  }
  ++at;
  unsigned point = read_code_unit(&at);
  if (point >> 10 == 0xD800 >> 10 && strncmp(at, "\\u", 2) == 0) {
    at += 2;
    point = 0x10000 + ((point & 0x3FF) << 10 | (read_code_unit(&at) & 0x3FF));
  }
  put_code_point(text, point);
  return at;
}

static void restore_stray_byte(Text* text) {
  if (text->size < 4) return;
  const unsigned char* last = (const unsigned char*)text->bytes + text->size - 4;
  if (last[0] != 0xF4 || last[1] != 0x8F || (last[2] & 0xFE) != 0xBA) return;
  const char stray = (char)((last[2] & 3) << 6 | (last[3] & 0x3F));
  text->size -= 4;
  put_bytes(text, &stray, 1);
}

static char* read_string(const char* json) {
  Text text = {0};
  extend(&text, 0);
  for (const char* at = json && *json == '"' ? json + 1 : ""; *at && *at != '"';) {
    if (at[0] == '\\' && at[1]) {
      at = put_escaped(&text, at + 1);
    } else {
      put_bytes(&text, at++, 1);
    }
    restore_stray_byte(&text);
  }
  return text.bytes;
}

// The caller frees its text.
static CairnValue read_value(const char* json, CairnKind kind) {
  CairnValue value = {.kind = kind, .integer = (int64_t)read_integer(json)};
  if (kind == CAIRN_INTEGER) value.real = (double)value.integer;
  if (kind == CAIRN_REAL) value.real = read_real(json);
  if (kind == CAIRN_NAME || (kind == CAIRN_ID && json && *json == '"')) {
    value.text = read_string(json);
  } else if (kind == CAIRN_JSON && json) {
    value.text = cairn_copy(json, (size_t)(past_value(json) - json));
  }
  return value;
}

static CairnKind kind_of(const char* json) {
  if (*json == '"') return CAIRN_NAME;
  if (!strchr("-0123456789", *json)) return CAIRN_JSON;
  return json + strspn(json, "-0123456789") == past_value(json) ? CAIRN_INTEGER : CAIRN_REAL;
}

static size_t count_elements(const char* container) {
  size_t count = 0;
  for (const char* at = first_in(container); at; at = next_after(at)) ++count;
  return count;
}

CairnValue* cairn_parse(const char* json) {
  CairnValue* values = cairn_allocated(calloc(count_elements(json) + 1, sizeof *values));
  CairnValue* value = values;
  for (const char* key = first_in(json); key; key = next_after(key), ++value) {
    *value = read_value(value_of(key), kind_of(value_of(key)));
    value->name = read_string(*json == '{' ? key : NULL);
  }
  return values;
}

void cairn_free_values(const CairnValue* values) {
  for (const CairnValue* value = values; value && value->name; ++value) {
    free((void*)value->name);
    free((void*)value->text);
  }
  free((void*)values);
}

// The state

typedef union {
  int8_t i8;
  int16_t i16;
  int32_t i32;
  int64_t i64;
  float f32;
  double f64;
} Number;

static void save_number(Text* text, const CairnField* field, const char* at) {
  const size_t size = field->element_size;
  Number number = {0};
  memcpy(&number, at, size);
  const int64_t integer = size == 1   ? number.i8
                          : size == 2 ? number.i16
                          : size == 4 ? number.i32
                                      : number.i64;
  if (field->layout == CAIRN_FLOAT) {
    put_real(text, size == sizeof(float) ? number.f32 : number.f64);
  } else if (field->layout == CAIRN_SIGNED) {
    put_format(text, "%" PRId64, integer);
  } else {
    put_format(text, "%" PRIu64, (uint64_t)integer & UINT64_MAX >> (64 - 8 * size));
  }
}

static void load_number(const char* json, const CairnField* field, char* at) {
  const size_t size = field->element_size;
  Number number = {.i64 = (int64_t)read_integer(json)};
  if (field->layout == CAIRN_FLOAT && size == sizeof(float)) {
    number.f32 = (float)read_real(json);
  } else if (field->layout == CAIRN_FLOAT) {
    number.f64 = read_real(json);
  } else if (size == 1) {
    number.i8 = (int8_t)number.i64;
  } else if (size == 2) {
    number.i16 = (int16_t)number.i64;
  } else if (size == 4) {
    number.i32 = (int32_t)number.i64;
  }
  memcpy(at, &number, size);
}

static bool is_array(const CairnField* field) { return field->size != field->element_size; }

static void save_fields(Text* text, const CairnField* fields, const char* base,
                        const char* const* hidden) {
  put(text, "{");
  for (const CairnField* field = fields; field->name; ++field) {
    if (is_among(hidden, field->name)) continue;
    put_key(text, field->name);
    if (is_array(field)) put(text, "[");
    for (size_t done = 0; done < field->size; done += field->element_size) {
      const char* at = base + field->offset + done;
      if (done > 0) put(text, ",");
      if (field->layout == CAIRN_NESTED) {
        save_fields(text, field->fields, at, hidden);
      } else if (field->layout == CAIRN_CHARS) {
        char* string = cairn_copy(at, field->size);
        put_string(text, string);
        free(string);
      } else {
        save_number(text, field, at);
      }
    }
    if (is_array(field)) put(text, "]");
  }
  put(text, "}");
}

static bool load_fields(const char* object, const CairnField* fields, char* base) {
  for (const CairnField* field = fields; field->name; ++field) {
    const char* json = member(object, field->name);
    if (is_array(field)) json = first_in(json);
    for (size_t done = 0; done < field->size; done += field->element_size) {
      char* at = base + field->offset + done;
      if (!json) return false;
      if (field->layout == CAIRN_NESTED) {
        if (!load_fields(json, field->fields, at)) return false;
      } else if (field->layout == CAIRN_CHARS) {
        char* string = read_string(json);
        memset(at, 0, field->size);
        memcpy(at, string, strnlen(string, field->size));
        free(string);
      } else {
        load_number(json, field, at);
      }
      json = next_after(json);
    }
  }
  return true;
}

static void put_shape(Text* text, const CairnField* fields) {
  for (; fields && fields->name; ++fields) {
    put_format(text, "%s %d %zu(", fields->name, (int)fields->layout,
               fields->size / fields->element_size);
    put_shape(text, fields->fields);
    put(text, ")");
  }
}

// Ticks and holdings. A Text here holds the inside of a list or an object.

// What one action has told by cairn_made and cairn_spent. It keeps the place of its first call.
typedef struct {
  bool begun, varies;
  Text made, spent, later_entries;
} Exchange;

typedef struct {
  const CairnVerb* verb;  // NULL for an action that no log could hold.
  uint32_t player;
  size_t index_in_log;
  const char* rejection;
} Outcome;

struct CairnTick {
  CairnRun* run;
  Text events, ledger, broken, reached, progress;
  Text held;  // Names as they are, each with its closing zero.
  Outcome* outcomes;
  size_t action_count, part, ledger_size_before_part;
  Exchange exchange;
};

typedef struct {
  Text name, goods;
} Holder;

struct CairnHoldings {
  Holder* holders;
  size_t count;
};

typedef struct {
  CairnRecorder* recorder;
  char id[17];
  size_t ticks, sent_lines;
  Text unsent;
  bool open;
} Recording;

struct CairnRun {
  const CairnGame* game;
  void* state;
  uint64_t begun_ticks;
  bool is_served;  // Or else it is live, and the modules take no part in it.
  char* own_folder;
  CairnTick tick;
  CairnHoldings held;
  Text changed;
  Recording recording;
};

static void record(Recording* recording, const char* members) {
  if (!recording->recorder) return;
  put_format(&recording->unsent, "{\"cairn_run\":\"%s\",\"tick\":%zu,%s}\n", recording->id,
             recording->ticks, members);
}

static void record_values(Recording* recording, const CairnValue* values) {
  if (!recording->recorder) return;
  Text members = {0};
  put_values(&members, values);
  record(recording, chars(&members));
  discard(&members);
}

static void put_goods(Text* text, const CairnGoods* goods) {
  if (goods->count == 0) return;
  CairnValue id = goods->id;
  if (id.name || id.text || id.integer != 0) id.name = "id";
  if (id.text && id.kind == CAIRN_INTEGER) id.kind = CAIRN_ID;
  put_element(text, "{");
  put_values(text, CAIRN_VALUES(cairn_text("kind", goods->kind),
                                cairn_integer("count", goods->count), id));
  CairnValue rolls[CAIRN_MOST_ROLLS + 1] = {0};
  memcpy(rolls, goods->rolls, sizeof goods->rolls);
  put_object(text, "rolls", rolls[0].name ? rolls : NULL);
  put_flag(text, "unique", goods->unique);
  put_if_given(text, cairn_text("name", goods->name));
  put_if_given(text, cairn_text("rarity", goods->rarity));
  if (goods->limit != 0) put_value(text, cairn_integer("limit", goods->limit));
  Text contents = {0};
  for (const CairnGoods* inner = goods->contents; inner && inner->kind; ++inner) {
    put_goods(&contents, inner);
  }
  put_if_any(text, "contents", "[]", &contents);
  discard(&contents);
  put(text, "}");
}

static void put_goods_list(Text* text, const char* key, const CairnGoods* goods) {
  put_key(text, key);
  put(text, "[");
  for (; goods && goods->kind; ++goods) put_goods(text, goods);
  put(text, "]");
}

void cairn_emit(CairnTick* tick, const char* event, const CairnValue* fields) {
  put_element(&tick->events, "{");
  const size_t start = tick->events.size;
  put_value(&tick->events, cairn_text("event", event));
  put_values(&tick->events, fields);
  Recording* recording = &tick->run->recording;
  if (is_among(tick->run->game->loot_events, event)) {
    record(recording, tick->events.bytes + start);
  }
  put(&tick->events, "}");
}

// An action's first rejection stands.
static void reject(CairnTick* tick, size_t index, const char* reason) {
  Outcome* outcome = &tick->outcomes[index];
  if (outcome->rejection) return;
  outcome->rejection = reason ? reason : "";
  cairn_emit(tick, "reject",
             CAIRN_VALUES(cairn_integer("index", (int64_t)index), cairn_text("reason", reason)));
  if (!outcome->verb) return;
  record_values(&tick->run->recording,
                CAIRN_VALUES(cairn_text("event", "reject"),
                             cairn_integer("index", (int64_t)outcome->index_in_log)));
}

static bool is_in_action(const CairnTick* tick) { return tick->part < tick->action_count; }

// The tick and the index matter only until that tick ends, so they are neither saved nor hashed.
const CairnField cairn_ticket_fields[] = {
    CAIRN_FIELD(CairnTicket, player), CAIRN_FIELD(CairnTicket, verb), {0}};

// It stays the same when the game gains other verbs.
static uint32_t verb_number(const CairnVerb* verb) { return (uint32_t)digest(verb->name); }

CairnTicket cairn_ticket(const CairnTick* tick) {
  if (!is_in_action(tick)) cairn_die("only a verb can take a ticket");
  const Outcome* outcome = &tick->outcomes[tick->part];
  return (CairnTicket){outcome->player, verb_number(outcome->verb), tick->run->begun_ticks,
                       tick->part};
}

void cairn_reject_queued(CairnTick* tick, CairnTicket ticket, const char* reason) {
  if (ticket.tick == tick->run->begun_ticks && ticket.index < tick->action_count) {
    reject(tick, (size_t)ticket.index, reason);
    return;
  }
  const CairnVerb* verb = tick->run->game->verbs;
  while (verb->name && verb_number(verb) != ticket.verb) ++verb;
  if (!verb->name) cairn_die("this ticket is of no verb: list it with cairn_ticket_fields");
  const CairnValue* event =
      CAIRN_VALUES(cairn_text("event", "reject"), cairn_json("later", "true"),
                   cairn_integer("player", ticket.player), cairn_text("do", verb->name),
                   cairn_text("reason", reason));
  cairn_emit(tick, "reject", event + 1);
  record_values(&tick->run->recording, event);
}

void cairn_enter(CairnTick* tick, CairnEntry entry) {
  Text* text = tick->exchange.begun ? &tick->exchange.later_entries : &tick->ledger;
  put_element(text, "{");
  put_goods_list(text, "made", entry.made);
  put_goods_list(text, "spent", entry.spent);
  put_if_given(text, cairn_text("source", entry.source));
  put_if_given(text, cairn_text("table", entry.table));
  put_if_given(text, cairn_text("for", entry.recipient));
  put_flag(text, "renews", entry.renews);
  put_flag(text, "varies", entry.varies);
  put(text, "}");
}

static void close_exchange(CairnTick* tick) {
  Exchange* exchange = &tick->exchange;
  if (exchange->begun) {
    put_element(&tick->ledger, "{");
    put_enclosed(&tick->ledger, "made", "[]", &exchange->made);
    put_enclosed(&tick->ledger, "spent", "[]", &exchange->spent);
    put_flag(&tick->ledger, "varies", exchange->varies);
    put(&tick->ledger, "}");
    const Text* later = &exchange->later_entries;
    if (later->size > 0) put_element(&tick->ledger, chars(later));
  }
  discard(&exchange->made);
  discard(&exchange->spent);
  discard(&exchange->later_entries);
  *exchange = (Exchange){0};
}

static void add_to_exchange(CairnTick* tick, Text* side, const CairnGoods* goods) {
  tick->exchange.begun = true;
  put_goods(side, goods);
  if (!is_in_action(tick)) close_exchange(tick);
}

static void begin_part(CairnTick* tick, size_t part) {
  close_exchange(tick);
  tick->part = part;
  tick->ledger_size_before_part = tick->ledger.size;
  if (!tick->run->is_served) return;
  if (cairn_modules.faults) cairn_modules.faults->begin_part(part);
  if (cairn_modules.coverage) cairn_modules.coverage->begin_part(part);
}

void cairn_made(CairnTick* tick, CairnGoods goods) {
  add_to_exchange(tick, &tick->exchange.made, &goods);
}

void cairn_spent(CairnTick* tick, CairnGoods goods) {
  add_to_exchange(tick, &tick->exchange.spent, &goods);
}

void cairn_varies(CairnTick* tick) { tick->exchange.varies = true; }

static void note_held(CairnTick* tick, const char* property) {
  for (size_t at = 0; at < tick->held.size; at += strlen(tick->held.bytes + at) + 1) {
    if (strcmp(tick->held.bytes + at, property) == 0) return;
  }
  put_bytes(&tick->held, property, strlen(property) + 1);
}

static void put_held(Text* text, const Text* held) {
  if (held->size == 0) return;
  put_element(text, "\"held\":[");
  for (size_t at = 0; at < held->size; at += strlen(held->bytes + at) + 1) {
    put_string(text, held->bytes + at);
  }
  put(text, "]");
}

void cairn_always(CairnTick* tick, bool holds, const char* property, const char* detail_format,
                  ...) {
  if (holds) {
    note_held(tick, property);
    return;
  }
  Text detail = {0};
  va_list values;
  va_start(values, detail_format);
  put_list(&detail, detail_format, values);
  va_end(values);
  put_element(&tick->broken, "{");
  put_values(&tick->broken,
             CAIRN_VALUES(cairn_text("property", property), cairn_text("detail", chars(&detail))));
  put(&tick->broken, "}");
  discard(&detail);
}

void cairn_sometimes(CairnTick* tick, bool reached, const char* situation) {
  if (reached) put_string(&tick->reached, situation);
}

// A key may not repeat, so a later value replaces an earlier one.
void cairn_progress(CairnTick* tick, const char* name, double value) {
  Text others = {0}, replaced = {0};
  put_key(&replaced, name);
  for (const char* key = tick->progress.size ? tick->progress.bytes : NULL; key;
       key = next_after(key)) {
    if (strncmp(key, chars(&replaced), replaced.size) == 0) continue;
    separate(&others);
    put_bytes(&others, key, (size_t)(past_value(value_of(key)) - key));
  }
  put_value(&others, cairn_real(name, value));
  discard(&replaced);
  discard(&tick->progress);
  tick->progress = others;
}

static void clear_tick(CairnTick* tick) {
  close_exchange(tick);
  Text* texts[] = {&tick->events,  &tick->ledger,   &tick->broken,
                   &tick->reached, &tick->progress, &tick->held};
  for (size_t i = 0; i < sizeof texts / sizeof(Text*); ++i) discard(texts[i]);
  free(tick->outcomes);
  *tick = (CairnTick){.run = tick->run, .part = CAIRN_NO_PART};
}

void cairn_holder(CairnHoldings* holdings, const char* name_format, ...) {
  Holder holder = {0};
  va_list values;
  va_start(values, name_format);
  put_list(&holder.name, name_format, values);
  va_end(values);
  CAIRN_APPEND(holdings->holders, holdings->count) = holder;
}

void cairn_hold(CairnHoldings* holdings, CairnGoods goods) {
  if (holdings->count == 0) cairn_holder(holdings, "nobody");
  put_goods(&holdings->holders[holdings->count - 1].goods, &goods);
}

static void free_holdings(CairnHoldings* holdings) {
  for (size_t i = 0; i < holdings->count; ++i) {
    discard(&holdings->holders[i].name);
    discard(&holdings->holders[i].goods);
  }
  free(holdings->holders);
  *holdings = (CairnHoldings){0};
}

// Holders mostly keep their order, so each search goes on from the last.
static const Holder* find_holder(const CairnHoldings* holdings, const Text* name, size_t* next) {
  for (size_t tried = 0; tried < holdings->count; ++tried) {
    const Holder* holder = &holdings->holders[(*next)++ % holdings->count];
    if (strcmp(chars(&holder->name), chars(name)) == 0) return holder;
  }
  return NULL;
}

static void note_changed_holdings(CairnRun* run) {
  CairnHoldings now = {0};
  if (run->game->holdings) run->game->holdings(run->state, &now);
  run->changed.size = 0;
  for (size_t i = 0, next = 0; i < now.count; ++i) {
    const Holder *is = &now.holders[i], *was = find_holder(&run->held, &is->name, &next);
    if (strcmp(chars(&is->goods), was ? chars(&was->goods) : "") == 0) continue;
    put_enclosed(&run->changed, chars(&is->name), "[]", &is->goods);
  }
  for (size_t i = 0, next = 0; i < run->held.count; ++i) {
    const Holder* was = &run->held.holders[i];
    if (was->goods.size == 0 || find_holder(&now, &was->name, &next)) continue;
    put_value(&run->changed, cairn_json(chars(&was->name), "[]"));
  }
  free_holdings(&run->held);
  run->held = now;
}

static void put_whole_holdings(Text* text, CairnRun* run) {
  if (!run->game->holdings) return;
  free_holdings(&run->held);
  run->game->holdings(run->state, &run->held);
  put_element(text, "\"holdings\":{");
  for (size_t i = 0; i < run->held.count; ++i) {
    put_enclosed(text, chars(&run->held.holders[i].name), "[]", &run->held.holders[i].goods);
  }
  put(text, "}");
}

// The declaration

static size_t count_arguments(const CairnVerb* verb) {
  size_t count = 0;
  while (count < CAIRN_MOST_ARGUMENTS && verb->args[count].name) ++count;
  return count;
}

static const CairnVerb* find_verb(const CairnGame* game, const char* name) {
  for (const CairnVerb* verb = game->verbs; name && verb->name; ++verb) {
    if (strcmp(verb->name, name) == 0) return verb;
  }
  return NULL;
}

static void put_action(Text* text, const CairnGame* game, const CairnAction* action) {
  put_values(text,
             CAIRN_VALUES(cairn_integer("player", action->player), cairn_text("do", action->verb)));
  const CairnVerb* verb = find_verb(game, action->verb);
  for (size_t i = 0; verb && i < count_arguments(verb); ++i) {
    CairnValue value = action->args[i];
    value.name = verb->args[i].name;
    value.kind = verb->args[i].kind;
    put_value(text, value);
  }
}

static void put_argument(Text* text, const CairnArgument* argument) {
  static const char* const kinds[] = {"integer", "real", "name", "json", "id"};
  put_element(text, "{");
  put_values(text, CAIRN_VALUES(cairn_text("name", argument->name),
                                cairn_text("kind", kinds[argument->kind])));
  if (argument->real_min != 0 || argument->real_max != 0) {
    put_values(text, CAIRN_VALUES(cairn_real("min", argument->real_min),
                                  cairn_real("max", argument->real_max)));
  } else if (argument->min != 0 || argument->max != 0) {
    put_values(text, CAIRN_VALUES(cairn_integer("min", argument->min),
                                  cairn_integer("max", argument->max)));
  }
  put_if_given(text, cairn_json("choices", argument->choices));
  if (argument->kind == CAIRN_ID) {
    put_value(text, cairn_text("field", argument->field ? argument->field : "id"));
  }
  put(text, "}");
}

static void put_verbs(Text* text, const CairnGame* game) {
  for (const char* const* name = game->atomic; name && *name; ++name) {
    if (!find_verb(game, *name)) cairn_die("`atomic` names %s, which is no verb", *name);
  }
  put_element(text, "\"verbs\":[");
  for (const CairnVerb* verb = game->verbs; verb->name; ++verb) {
    put_element(text, "{");
    put_value(text, cairn_text("name", verb->name));
    put_flag(text, "atomic", is_among(game->atomic, verb->name));
    put_element(text, "\"args\":[");
    for (size_t i = 0; i < count_arguments(verb); ++i) put_argument(text, &verb->args[i]);
    put(text, "]}");
  }
  put(text, "]");
}

// What depends on how the game is served and built.
typedef struct {
  bool loads, faults, coverage;
} Abilities;

static void put_abilities(Text* text, const CairnGame* game, Abilities can) {
  put_element(text, "\"can\":[\"trace\",\"skip_hash\",\"environment\"");
  if (game->fields && can.loads) put_string(text, "save");
  if (game->holdings) put_string(text, "holdings");
  if (game->ledger) put_string(text, "ledger");
  if (game->checks) put_string(text, "check");
  if (game->checks) put_string(text, "held");
  if (game->suggest) put_string(text, "suggest");
  if (game->observe) put_string(text, "observe");
  if (game->draw) put_string(text, "draw");
  if (game->world) put_string(text, "world");
  if (can.faults) put_string(text, "faults");
  if (can.coverage) put_string(text, "coverage");
  put(text, "]");
}

static void put_players(Text* text, CairnPlayers players) {
  if (players.count == 0) return;
  put_element(text, "\"players\":[");
  for (size_t i = 0; i < players.count; ++i) {
    separate(text);
    put_format(text, "%" PRIu32, players.numbers[i]);
  }
  put(text, "]");
}

// All but `pack` and `rules`, which a recorded run takes from its start.
static void put_declaration(Text* text, const CairnGame* game, Abilities can) {
  put_value(text, cairn_text("game", game->name));
  put_verbs(text, game);
  put_abilities(text, game, can);
  if (!cairn_find(game->declares, "players").name) put_players(text, game->players);
  put_names(text, "loot_events", game->loot_events);
  put_names(text, "checks", game->checks);
  put_names(text, "situations", game->situations);
  put_names(text, "opaque", game->opaque);
  put_if_given(text, cairn_json("odds", game->odds));
  put_flag(text, "fresh_process", game->fresh_process);
  put_flag(text, "restart", game->restart);
  put_flag(text, "durable", game->durable && !game->durable_holders);
  put_names(text, "durable", game->durable_holders);
  if (!cairn_find(game->declares, "hash_scheme").name) {
    put_value(text, cairn_text("hash_scheme", "c-fnv-1"));
  }
  if (!cairn_find(game->declares, "state_schema").name) {
    Text shape = {0};
    put_shape(&shape, game->fields);
    put_digest(text, "state_schema", &shape);
  }
  for (const CairnValue* value = game->declares; value && value->name; ++value) {
    if (strcmp(value->name, "rules") != 0) put_value(text, *value);
  }
}

static int current_rules(const CairnGame* game) {
  const CairnValue declared = cairn_find(game->declares, "rules");
  return declared.name ? (int)declared.integer : 1;
}

// Fatal signals

#ifdef _WIN32
static void tell_fatal_signals(void) {}
#else
static const struct {
  int number;
  const char* name;
} fatal_signals[] = {{SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
                     {SIGILL, "SIGILL"},   {SIGABRT, "SIGABRT"}, {0, NULL}};

static void say(const char* text) {
  while (write(STDERR_FILENO, text, strlen(text)) < 0 && errno == EINTR) continue;
}

#ifdef __GLIBC__
enum { HANDLER_FRAMES = 3, SHOWN_FRAMES = 6 };
static char program_path[32];
static posix_spawn_file_actions_t to_standard_error;

// An address, and the program or shared object in which it lies.
typedef struct {
  uintptr_t at;
  const char* object;
} Frame;

static int place_frame(struct dl_phdr_info* object, size_t size, void* wanted) {
  (void)size;
  Frame* frame = wanted;
  for (size_t i = 0; i < object->dlpi_phnum; ++i) {
    const ElfW(Phdr)* part = &object->dlpi_phdr[i];
    if (part->p_type != PT_LOAD || frame->at - object->dlpi_addr - part->p_vaddr >= part->p_memsz) {
      continue;
    }
    frame->at -= object->dlpi_addr;
    frame->object = *object->dlpi_name ? object->dlpi_name : program_path;
    return 1;
  }
  return 0;
}

static bool is_the_systems(const char* object) {
  return strncmp(object, "/lib", 4) == 0 || strncmp(object, "/usr/lib", 8) == 0;
}

static bool say_frame(Frame frame) {
  char address[20];
  snprintf(address, sizeof address, "%" PRIxPTR, frame.at);
  char* command[] = {"addr2line", "-fips", "-e", (char*)frame.object, address, NULL};
  pid_t child;
  int status = 1;
  if (posix_spawnp(&child, command[0], &to_standard_error, NULL, command, environ) == 0) {
    waitpid(child, &status, 0);
  }
  return status == 0;
}

static void prepare_to_say_place(void) {
  void* frame;
  backtrace(&frame, 1);  // Its first call allocates, which a handler must not.
  snprintf(program_path, sizeof program_path, "/proc/%ld/exe", (long)getpid());
  posix_spawn_file_actions_init(&to_standard_error);
  posix_spawn_file_actions_adddup2(&to_standard_error, STDERR_FILENO, STDOUT_FILENO);
}

// By addr2line if that is installed, and as bare addresses otherwise.
__attribute__((noinline)) static void say_place(void) {
  void* frames[32];
  const int count = backtrace(frames, 32);
  int shown = 0;
  for (int i = HANDLER_FRAMES; i < count && shown < SHOWN_FRAMES; ++i) {
    Frame frame = {(uintptr_t)frames[i] - (i > HANDLER_FRAMES), NULL};  // Back into the call.
    if (!dl_iterate_phdr(place_frame, &frame) || is_the_systems(frame.object)) continue;
    if (!say_frame(frame)) break;
    ++shown;
  }
  if (shown == 0) backtrace_symbols_fd(frames, count, STDERR_FILENO);
}
#else
static void prepare_to_say_place(void) {}
static void say_place(void) {}
#endif

static void say_place_and_die(int number) {
  for (size_t i = 0; fatal_signals[i].name; ++i) {
    if (fatal_signals[i].number == number) say(fatal_signals[i].name);
  }
  say(" in ");
  say_place();
  raise(number);
}

// A sanitizer's handlers and the game's own stay.
static void handle_fatal_signals(void (*handler)(int)) {
  static char stack[1 << 17];
  static atomic_flag stack_is_taken = ATOMIC_FLAG_INIT;
  stack_t games;
  if (sigaltstack(NULL, &games) == 0 && games.ss_flags & SS_DISABLE &&
      !atomic_flag_test_and_set(&stack_is_taken)) {
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  }
  for (size_t i = 0; fatal_signals[i].name; ++i) {
    struct sigaction action;
    sigaction(fatal_signals[i].number, NULL, &action);
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = handler;
    action.sa_flags = (int)(SA_ONSTACK | SA_RESETHAND);
    sigaction(fatal_signals[i].number, &action, NULL);
  }
}

static void tell_fatal_signals(void) {
  prepare_to_say_place();
  handle_fatal_signals(say_place_and_die);
}
#endif

// The recorder. It writes on the game's own thread while it can, so that a kill loses nothing.

static size_t count_lines(const Text* lines) {
  size_t count = 0;
  for (size_t i = 0; i < lines->size; ++i) count += lines->bytes[i] == '\n';
  return count;
}

#ifdef HAS_RECORDER
enum {
  MOST_WRITE_BYTES = 4096,  // Linux keeps a write of this size whole in a pipe.
  PATIENCE_MS = 5000,
  GLANCE_MS = 20,
};

// A backlog that was there at a fork is written by whichever process comes to it first: a parent
// may leave at once, and its child's lines must not overtake it. This lies in memory that both
// share.
typedef struct {
  pthread_mutex_t lock;
  size_t mapped_bytes, sent[];
} SharedProgress;

// A newline, which ends any line that the game has left half written, and then whole lines.
typedef struct Write {
  struct Write* next;
  size_t size, lines, own_sent, *sent;
  SharedProgress* shared;
  char bytes[];
} Write;

struct CairnRecorder {
  CairnRecorder* next;
  int descriptor;
  bool is_socket, may_block, failed;
  bool dormant;  // In a child that has not used it.
  Write *oldest, *newest;
  size_t backlog_bytes, limit_bytes, dropped_lines;
};

// One lock guards all recorders, and one thread writes their backlogs while there are any.
static struct {
  pthread_mutex_t lock;
  CairnRecorder* first;
  atomic_bool draining;
  atomic_size_t queued_writes, finished_writes;
} recorders = {.lock = PTHREAD_MUTEX_INITIALIZER};

// A signal's handler may call exit() or fork() on the thread that has the lock.
static _Thread_local volatile sig_atomic_t lock_depth;

static void lock_recorders(void) {
  if (lock_depth++ == 0) pthread_mutex_lock(&recorders.lock);
}

static void unlock_recorders(void) {
  if (lock_depth == 1) pthread_mutex_unlock(&recorders.lock);
  --lock_depth;
}

static int64_t now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool is_writable(int descriptor, int timeout_ms) {
  return poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, timeout_ms) > 0;
}

// False if the output has no room for the rest.
static bool send_rest(CairnRecorder* recorder, Write* oldest) {
  while (*oldest->sent < oldest->size && !recorder->failed) {
    if (recorder->may_block && !is_writable(recorder->descriptor, 0)) return false;
    const char* rest = oldest->bytes + *oldest->sent;
    const size_t size = oldest->size - *oldest->sent;
    const ssize_t sent = recorder->is_socket ? send(recorder->descriptor, rest, size, MSG_DONTWAIT)
                                             : write(recorder->descriptor, rest, size);
    if (sent < 0 && (errno == EAGAIN || errno == EINTR)) return false;
    recorder->failed = sent <= 0;
    if (sent > 0) *oldest->sent += (size_t)sent;
  }
  return true;
}

static bool send_oldest(CairnRecorder* recorder) {
  SharedProgress* shared = recorder->oldest->shared;
  if (!shared || recorder->failed) return send_rest(recorder, recorder->oldest);
  const int refusal = pthread_mutex_trylock(&shared->lock);
  if (refusal == EOWNERDEAD) pthread_mutex_consistent(&shared->lock);
  if (refusal != 0 && refusal != EOWNERDEAD) return false;
  const bool sent = send_rest(recorder, recorder->oldest);
  pthread_mutex_unlock(&shared->lock);
  return sent;
}

static void write_backlog(CairnRecorder* recorder) {
  for (Write* oldest; (oldest = recorder->oldest) && send_oldest(recorder); free(oldest)) {
    const bool is_dropped = *oldest->sent < oldest->size && !recorder->dormant;
    if (is_dropped) recorder->dropped_lines += oldest->lines;
    if (oldest->shared && (!oldest->next || oldest->next->shared != oldest->shared)) {
      munmap(oldest->shared, oldest->shared->mapped_bytes);
    }
    recorder->oldest = oldest->next;
    recorder->backlog_bytes -= oldest->size;
    ++recorders.finished_writes;
  }
}

static void* drain_backlogs(void* nothing) {
  for (;;) {
    int awaited = -1;
    lock_recorders();
    for (CairnRecorder* each = recorders.first; each; each = each->next) {
      if (each->dormant) continue;
      write_backlog(each);
      if (each->oldest) awaited = each->descriptor;
    }
    recorders.draining = awaited >= 0;
    unlock_recorders();
    if (awaited < 0) return nothing;
    is_writable(awaited, GLANCE_MS);
  }
}

// The fault may have left the heap or a lock in any state, so this only watches the draining
// thread.
static void await_backlogs_and_die(int number) {
  const size_t goal = recorders.queued_writes;
  size_t finished = recorders.finished_writes;
  for (int64_t since_ms = now_ms(); recorders.draining && finished < goal;
       poll(NULL, 0, GLANCE_MS)) {
    if (finished != recorders.finished_writes) {
      finished = recorders.finished_writes;
      since_ms = now_ms();
    } else if (now_ms() - since_ms >= PATIENCE_MS) {
      say("cairn: the recorder dropped its backlog\n");
      break;
    }
  }
  raise(number);
}

// The thread takes none of the game's signals. If it cannot start, the next tick tries again.
static void keep_draining(const CairnRecorder* recorder) {
  if (!recorder->oldest || recorders.draining) return;
  handle_fatal_signals(await_backlogs_and_die);
  sigset_t all, games;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &games);
  pthread_t thread;
  recorders.draining = pthread_create(&thread, NULL, drain_backlogs, NULL) == 0;
  if (recorders.draining) pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &games, NULL);
}

static void share_backlog(CairnRecorder* recorder) {
  Write* first = recorder->oldest;
  while (first && first->shared) first = first->next;
  if (!first) return;
  size_t bytes = sizeof(SharedProgress);
  for (const Write* each = first; each; each = each->next) bytes += sizeof(size_t);
  void* mapped = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  SharedProgress* shared = cairn_allocated(mapped == MAP_FAILED ? NULL : mapped);
  shared->mapped_bytes = bytes;
  pthread_mutexattr_t kind;
  pthread_mutexattr_init(&kind);
  pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&shared->lock, &kind);
  pthread_mutexattr_destroy(&kind);
  size_t* sent = shared->sent;
  for (Write* each = first; each; each = each->next, ++sent) {
    *sent = each->own_sent;
    each->sent = sent;
    each->shared = shared;
  }
}

static void before_fork(void) {
  lock_recorders();
  for (CairnRecorder* each = recorders.first; each; each = each->next) share_backlog(each);
}

static void after_fork_in_child(void) {
  recorders.draining = false;
  for (CairnRecorder* each = recorders.first; each; each = each->next) {
    each->dormant = true;
    each->dropped_lines = 0;
  }
  unlock_recorders();
}

static void watch_forks(void) {
  pthread_atfork(before_fork, unlock_recorders, after_fork_in_child);
}

static void open_output(CairnRecorder* recorder, int descriptor) {
  struct stat status;
  recorder->failed = fstat(descriptor, &status) != 0;
  recorder->is_socket = !recorder->failed && S_ISSOCK(status.st_mode);
  recorder->descriptor = -1;
  if (!recorder->failed && S_ISFIFO(status.st_mode)) {
    // Opened anew, because O_NONBLOCK on a copy would reach the game's own prints too.
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    recorder->descriptor = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
  }
  recorder->may_block = recorder->descriptor < 0 && !recorder->is_socket;
  if (recorder->descriptor < 0) recorder->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
  if (recorder->descriptor < 0) recorder->failed = true;
}

CairnRecorder* cairn_recorder_open(int descriptor, size_t backlog_bytes) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  struct sigaction on_pipe;
  sigaction(SIGPIPE, NULL, &on_pipe);
  if (on_pipe.sa_handler == SIG_DFL) signal(SIGPIPE, SIG_IGN);
  CairnRecorder* recorder = cairn_allocated(calloc(1, sizeof *recorder));
  recorder->limit_bytes = backlog_bytes;
  open_output(recorder, descriptor);
  lock_recorders();
  recorder->next = recorders.first;
  recorders.first = recorder;
  unlock_recorders();
  return recorder;
}

// Empties the text. A line in parts counts with its last.
static void enqueue(CairnRecorder* recorder, Text* text, size_t lines) {
  if (text->size == 0) return;
  Write* added = cairn_allocated(malloc(sizeof *added + text->size + 1));
  *added = (Write){.size = text->size + 1, .lines = lines, .sent = &added->own_sent};
  added->bytes[0] = '\n';
  memcpy(added->bytes + 1, text->bytes, text->size);
  *(recorder->oldest ? &recorder->newest->next : &recorder->oldest) = added;
  recorder->newest = added;
  recorder->backlog_bytes += added->size;
  ++recorders.queued_writes;
  text->size = 0;
}

static void enqueue_parts(CairnRecorder* recorder, const char* run, const char* at,
                          const char* end) {
  const size_t reserve = strlen("\\u000a\"}\n");
  Text part = {0};
  while (at < end) {
    put_format(&part, "{\"cairn_run\":\"%s\",\"part\":\"", run);
    while (at < end && part.size + reserve < MOST_WRITE_BYTES) at = put_character(&part, at);
    put(&part, "\"}\n");
    enqueue(recorder, &part, at == end);
  }
  discard(&part);
}

static void enqueue_lines(CairnRecorder* recorder, const char* run, const Text* lines) {
  Text gathered = {0};
  for (const char *line = chars(lines), *end; *line; line = end) {
    end = strchr(line, '\n') + 1;
    const size_t size = (size_t)(end - line);
    if (gathered.size + size >= MOST_WRITE_BYTES) {
      enqueue(recorder, &gathered, count_lines(&gathered));
    }
    if (size >= MOST_WRITE_BYTES) {
      enqueue_parts(recorder, run, line, end);
    } else {
      put_bytes(&gathered, line, size);
    }
  }
  enqueue(recorder, &gathered, count_lines(&gathered));
  discard(&gathered);
}

// Takes all of the lines or none.
static bool offer(CairnRecorder* recorder, const char* run, const Text* lines, bool past_limit) {
  lock_recorders();
  recorder->dormant = false;
  write_backlog(recorder);
  const bool taken =
      !recorder->failed && (past_limit || !recorder->oldest ||
                            recorder->backlog_bytes + lines->size <= recorder->limit_bytes);
  if (taken) enqueue_lines(recorder, run, lines);
  write_backlog(recorder);
  keep_draining(recorder);
  unlock_recorders();
  return taken;
}

static size_t add_dropped(CairnRecorder* recorder, size_t lines) {
  lock_recorders();
  const size_t dropped = recorder->dropped_lines += lines;
  unlock_recorders();
  return dropped;
}

size_t cairn_recorder_dropped_lines(CairnRecorder* recorder) { return add_dropped(recorder, 0); }

bool cairn_recorder_flush(CairnRecorder* recorder, int timeout_ms) {
  const int64_t deadline_ms = now_ms() + timeout_ms;
  for (;; is_writable(recorder->descriptor, GLANCE_MS)) {
    lock_recorders();
    write_backlog(recorder);
    const bool empty = !recorder->oldest;
    unlock_recorders();
    if (empty || now_ms() >= deadline_ms) return empty;
  }
}

// Nobody else can reach the recorder, or else the caller has the lock.
static size_t finish(CairnRecorder* recorder, int patience_ms) {
  for (int64_t since_ms = now_ms(); !recorder->dormant;
       is_writable(recorder->descriptor, GLANCE_MS)) {
    const size_t backlog_bytes = recorder->backlog_bytes;
    write_backlog(recorder);
    if (recorder->backlog_bytes < backlog_bytes) since_ms = now_ms();
    if (!recorder->oldest || now_ms() - since_ms >= patience_ms) break;
  }
  recorder->failed = true;
  write_backlog(recorder);
  const size_t dropped = recorder->dropped_lines;
  if (dropped > 0) fprintf(stderr, "cairn: the recorder dropped %zu lines\n", dropped);
  return dropped;
}

size_t cairn_recorder_close(CairnRecorder* recorder, int timeout_ms) {
  lock_recorders();
  CairnRecorder** link = &recorders.first;
  while (*link != recorder) link = &(*link)->next;
  *link = recorder->next;
  unlock_recorders();
  const size_t dropped = finish(recorder, timeout_ms);
  close(recorder->descriptor);
  free(recorder);
  return dropped;
}

// This runs after the game's atexit functions and destructors, which may still stop runs.
__attribute__((destructor(101))) static void finish_at_exit(void) {
  if (lock_depth > 0) return;
  lock_recorders();
  for (CairnRecorder* each = recorders.first; each; each = each->next) finish(each, PATIENCE_MS);
  unlock_recorders();
}

static bool send_lines(Recording* recording, bool past_limit) {
  const size_t lines = count_lines(&recording->unsent);
  const bool taken =
      recording->open && offer(recording->recorder, recording->id, &recording->unsent, past_limit);
  if (taken) {
    recording->sent_lines += lines;
  } else {
    add_dropped(recording->recorder, lines);
  }
  recording->unsent.size = 0;
  return taken;
}

static uint64_t random_id(const CairnRun* run) {
  uint64_t random = (uint64_t)now_ms() ^ (uintptr_t)run << 16 ^ (uint64_t)getpid() << 40;
  while (getentropy(&random, sizeof random) != 0 && errno == EINTR) continue;
  return random;
}
#else
// No recorder can be opened here, so nothing comes to these.
#define send_lines(recording, past_limit) (cairn_die("no recorder"), false)
#define random_id(run) (cairn_die("no recorder"), UINT64_C(0))
#endif

// Recordings. A run's lines are numbered, so that the reader sees any that is lost.

static void start_recording(CairnRun* run, const CairnStart* start, CairnRecorder* recorder) {
  Recording* recording = &run->recording;
  snprintf(recording->id, sizeof recording->id, "%016" PRIx64, random_id(run));
  Text* header = &recording->unsent;
  put_format(header, "{\"cairn\":1,\"cairn_run\":\"%s\",\"run\":\"%s\",\"seed\":\"%" PRIu64 "\"",
             recording->id, recording->id, start->seed);
  put_values(header, CAIRN_VALUES(cairn_integer("line", 1), cairn_text("build", "cairn-c 1.0"),
                                  cairn_integer("rules", start->rules)));
  put_object(header, "setup", start->setup);
  put_object(header, "pack", start->pack);
  put_declaration(header, run->game, (Abilities){.loads = true});
  put_whole_holdings(header, run);
  put(header, "}\n");
  recording->recorder = recorder;
  recording->open = true;
  recording->open = send_lines(recording, false);
}

static CairnValue next_line_number(const Recording* recording) {
  return cairn_integer("line",
                       (int64_t)(recording->sent_lines + count_lines(&recording->unsent) + 1));
}

static void stop_recording(Recording* recording, const char* reason) {
  if (!recording->open) return;
  record_values(recording, CAIRN_VALUES(cairn_text("stop", reason), next_line_number(recording)));
  (void)send_lines(recording, true);
  recording->open = false;
}

// A tick that had room for its actions is recorded whole, whatever its results come to.
static void record_end_of_tick(Recording* recording, const Text* changed_holders) {
  if (changed_holders->size > 0) {
    Text members = {0};
    put_enclosed(&members, "holdings_changed", "{}", changed_holders);
    record(recording, chars(&members));
    discard(&members);
  }
  record_values(recording, CAIRN_VALUES(next_line_number(recording)));
  (void)send_lines(recording, true);
  ++recording->ticks;
}

// Runs

static bool is_fallible(void) {
  return cairn_modules.faults && cairn_modules.faults->game_is_fallible;
}

static bool has_store(const CairnGame* game) { return game->restart || is_fallible(); }

// Makes a temporary one if the game needs a folder and was given none. NULL, or why it cannot.
static const char* provide_folder(const CairnGame* game, CairnStart* start, char** own_folder) {
  if (start->folder || !has_store(game)) return NULL;
  if (!cairn_modules.faults) return "a game that restarts needs cairn_faults.c";
  if (!*own_folder) *own_folder = cairn_modules.faults->make_folder();
  start->folder = *own_folder;
  return start->folder ? NULL : "cannot make a temporary folder";
}

static void remove_own_folder(char** own_folder) {
  if (*own_folder) cairn_modules.faults->remove_folder(*own_folder);
  free(*own_folder);
  *own_folder = NULL;
}

static CairnRun* new_run(const CairnGame* game) {
  CairnRun* run = cairn_allocated(malloc(sizeof *run));
  *run = (CairnRun){.game = game, .tick = {.run = run, .part = CAIRN_NO_PART}};
  run->state = cairn_allocated(calloc(1, game->state_size + 1));
  return run;
}

static void free_run(CairnRun* run) {
  clear_tick(&run->tick);
  free_holdings(&run->held);
  discard(&run->changed);
  discard(&run->recording.unsent);
  remove_own_folder(&run->own_folder);
  free(run->state);
  free(run);
}

// NULL, or why it cannot.
static const char* start_run(CairnRun* run, CairnStart* start, char** own_folder) {
  start->tick = &run->tick;
  const char* refusal = provide_folder(run->game, start, own_folder);
  return refusal ? refusal : run->game->start(run->state, start);
}

CairnRun* cairn_run_start(const CairnGame* game, CairnStart start, CairnRecorder* recorder) {
  if (start.rules == 0) start.rules = current_rules(game);
  if (!start.pack) start.pack = game->pack;
  CairnRun* run = new_run(game);
  if (start_run(run, &start, &run->own_folder)) {
    free_run(run);
    return NULL;
  }
  if (recorder) start_recording(run, &start, recorder);
  return run;
}

void* cairn_run_state(CairnRun* run) { return run->state; }

const char* cairn_run_id(const CairnRun* run) { return run->recording.id; }

static bool is_finished(const CairnRun* run) {
  return run->game->finished && run->game->finished(run->state);
}

// NULL for an action that no log could hold.
static const CairnVerb* verb_of(const CairnGame* game, const CairnAction* action) {
  const CairnVerb* verb = find_verb(game, action->verb);
  for (size_t i = 0; verb && i < count_arguments(verb); ++i) {
    if (verb->args[i].kind == CAIRN_REAL && !isfinite(action->args[i].real)) return NULL;
  }
  return verb;
}

static void record_actions(CairnRun* run, const CairnAction* actions, size_t count) {
  Text members = {0};
  for (size_t i = 0; i < count; ++i, members.size = 0) {
    if (!run->tick.outcomes[i].verb) continue;
    put_action(&members, run->game, &actions[i]);
    record(&run->recording, chars(&members));
  }
  discard(&members);
  if (!send_lines(&run->recording, false)) stop_recording(&run->recording, "salvaged");
}

static void open_tick(CairnRun* run, const CairnAction* actions, size_t count) {
  CairnTick* tick = &run->tick;
  clear_tick(tick);
  ++run->begun_ticks;
  tick->action_count = count;
  tick->outcomes = cairn_allocated(calloc(count + 1, sizeof *tick->outcomes));
  for (size_t i = 0, logged = 0; i < count; ++i) {
    tick->outcomes[i] = (Outcome){verb_of(run->game, &actions[i]), actions[i].player, logged, NULL};
    logged += tick->outcomes[i].verb != NULL;
  }
  if (run->recording.recorder) record_actions(run, actions, count);
}

static void close_tick(CairnRun* run) {
  begin_part(&run->tick, run->tick.action_count);
  if (run->game->end_of_tick) run->game->end_of_tick(run->state, &run->tick);
  begin_part(&run->tick, CAIRN_NO_PART);
  note_changed_holdings(run);
  if (run->recording.recorder) record_end_of_tick(&run->recording, &run->changed);
}

void cairn_run_step(CairnRun* run, const CairnAction* actions, size_t count,
                    const char** rejections) {
  CairnTick* tick = &run->tick;
  open_tick(run, actions, count);
  for (size_t i = 0; i < count; ++i) {
    const CairnVerb* verb = tick->outcomes[i].verb;
    begin_part(tick, i);
    const char* reason =
        verb && verb->play ? verb->play(run->state, tick, &actions[i]) : "malformed";
    if (reason) reject(tick, i, reason);
  }
  close_tick(run);
  for (size_t i = 0; rejections && i < count; ++i) rejections[i] = tick->outcomes[i].rejection;
}

void cairn_run_stop(CairnRun* run) {
  if (!run) return;
  if (run->recording.recorder) {
    stop_recording(&run->recording, is_finished(run) ? "finished" : "stopped");
  }
  if (run->game->release) run->game->release(run->state);
  free_run(run);
}

// The line to cairn

// Copies of standard input and output, which the game can no longer reach.
static int requests_descriptor, replies_descriptor;

static ptrdiff_t read_standard(char* bytes, size_t size) {
  return read(requests_descriptor, bytes, (unsigned)size);
}

static ptrdiff_t write_standard(const char* bytes, size_t size) {
  return write(replies_descriptor, bytes, (unsigned)size);
}

static void close_standard(void) {
  close(requests_descriptor);
  close(replies_descriptor);
}

#ifdef _WIN32
static const char nothing_path[] = "NUL";

static int private_copy(int descriptor) {
  _setmode(descriptor, _O_BINARY);
  return dup(descriptor);
}
#else
static const char nothing_path[] = "/dev/null";

static int private_copy(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 3); }
#endif

static const CairnLine* take_standard_streams(void) {
  static const CairnLine line = {read_standard, write_standard, close_standard};
  requests_descriptor = private_copy(STDIN_FILENO);
  replies_descriptor = private_copy(STDOUT_FILENO);
  const int nothing = open(nothing_path, O_RDONLY);
  dup2(nothing, STDIN_FILENO);
  close(nothing);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  fflush(stdout);
  setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
  return &line;
}

static const char* setting(const char* name) {
  const char* value = getenv(name);
  return value && *value ? value : NULL;
}

static const CairnLine* open_line(void) {
  const char* address = setting("CAIRN_ADDRESS");
  if (!address) return take_standard_streams();
  if (cairn_modules.connect) return cairn_modules.connect(address);
  fputs("cairn: CAIRN_ADDRESS is set, but this game was built without cairn_socket.c\n", stderr);
  exit(2);
}

typedef struct {
  const CairnLine* line;
  Text received;
  size_t taken;
  bool has_ended;
} Connection;

// NULL at the end. The text lives until the next call.
static const char* read_line(Connection* connection) {
  enum { READ_BYTES = 1 << 16 };
  Text* received = &connection->received;
  for (size_t searched = connection->taken;;) {
    char* line = extend(received, 0) - received->size + connection->taken;
    char* end = memchr(received->bytes + searched, '\n', received->size - searched);
    if (end) {
      *end = '\0';
      connection->taken = (size_t)(end + 1 - received->bytes);
      return line;
    }
    if (connection->has_ended) return NULL;
    searched = received->size -= connection->taken;
    if (connection->taken > 0) memmove(received->bytes, line, received->size);
    connection->taken = 0;
    const ptrdiff_t size = connection->line->read(extend(received, READ_BYTES), READ_BYTES);
    connection->has_ended = size == 0 || (size < 0 && errno != EINTR);
    cut(received, searched + (size > 0 ? (size_t)size : 0));
    if (connection->has_ended && received->size > 0) put(received, "\n");
  }
}

static void write_line(Connection* connection, const Text* line) {
  for (size_t written = 0; written < line->size;) {
    const ptrdiff_t size = connection->line->write(line->bytes + written, line->size - written);
    if (size > 0) {
      written += (size_t)size;
    } else if (errno != EINTR) {
      connection->has_ended = true;
      connection->taken = connection->received.size;
      return;
    }
  }
}

// The protocol

struct CairnReply {
  Text text;
};

bool cairn_tracing;

static struct Session {
  const CairnGame* game;
  void (*own_loop)(void* state, CairnTick* tick);
  Connection connection;
  const char *request, *op;
  bool request_waits;  // It was read inside the game's loop, and is answered outside.
  CairnReply reply;
  Text draws;
  CairnStart start;
  char *given_folder, *own_folder;
  CairnRun* run;
  CairnAction* actions;
  size_t action_count, taken_actions;
  bool has_opened, loop_returned, was_stopped;
  jmp_buf leave_the_game;
} session;

uint64_t cairn_note_draw(uint64_t value, const char* file, int line) {
  for (const char* slash; (slash = strpbrk(file, "/\\"));) file = slash + 1;
  Text place = {0};
  put_format(&place, "%s:%d", file, line);
  put_element(&session.draws, "{");
  put_value(&session.draws, cairn_text("at", chars(&place)));
  put_format(&session.draws, ",\"value\":\"%" PRIu64 "\"}", value);
  discard(&place);
  return value;
}

void cairn_suggest_tick(CairnReply* reply, const CairnAction* actions, size_t count) {
  put_element(&reply->text, "[");
  for (size_t i = 0; i < count; ++i) {
    put_element(&reply->text, "{");
    put_action(&reply->text, session.game, &actions[i]);
    put(&reply->text, "}");
  }
  put(&reply->text, "]");
}

void cairn_reply_view(CairnReply* reply, const CairnValue* view) {
  put_object(&reply->text, "view", view);
}

void cairn_draw_size(CairnReply* reply, int width, int height) {
  put_format(&reply->text, "\"drawing\":{\"width\":%d,\"height\":%d,\"shapes\":[", width, height);
}

void cairn_draw_shape(CairnReply* reply, const CairnValue* shape) {
  put_element(&reply->text, "{");
  put_values(&reply->text, shape);
  put(&reply->text, "}");
}

void cairn_reply_world(CairnReply* reply, const CairnValue* setup, const CairnValue* pack) {
  put_object(&reply->text, "setup", setup);
  put_object(&reply->text, "pack", pack);
}

void cairn_reply_open(CairnReply* reply, const char* key, const char* bracket) {
  cairn_reply_add(reply, cairn_json(key, bracket));
}

void cairn_reply_add(CairnReply* reply, CairnValue value) { put_value(&reply->text, value); }

void cairn_reply_close(CairnReply* reply, const char* bracket) { put(&reply->text, bracket); }

static const char* requested(const char* key) { return member(session.request, key); }

static bool is_op(const char* op) { return is_string(session.op, op); }

static bool is_asked(const char* key) { return requested(key) && *requested(key) == 't'; }

static void begin_reply(void) {
  session.reply.text.size = 0;
  put(&session.reply.text, "{");
}

static bool receive(void) {
  const char* line = session.request_waits ? session.request : read_line(&session.connection);
  session.request_waits = false;
  if (!line) return false;
  session.request = past_space(line);
  session.op = requested("op");
  cairn_tracing = is_asked("trace");
  session.draws.size = 0;
  begin_reply();
  return true;
}

static void send_reply(void) {
  Text* text = &session.reply.text;
  if (cairn_tracing) put_enclosed(text, "draws", "[]", &session.draws);
  if (cairn_modules.coverage && (is_op("step") || is_op("start"))) {
    cairn_modules.coverage->tell_lines(&session.reply);
  }
  put(text, "}\n");
  write_line(&session.connection, text);
}

static void put_error(const char* error) {
  begin_reply();
  put_value(&session.reply.text, cairn_text("error", error));
}

static void free_actions(void) {
  for (size_t i = 0; i < session.action_count; ++i) {
    for (size_t k = 0; k < CAIRN_MOST_ARGUMENTS; ++k) free((void*)session.actions[i].args[k].text);
  }
  free(session.actions);
  session.actions = NULL;
  session.action_count = session.taken_actions = 0;
}

static bool fits(const char* json, CairnKind kind) {
  if (!json || kind == CAIRN_JSON) return true;
  const CairnKind given = kind_of(json);
  if (kind == CAIRN_ID) return given == CAIRN_INTEGER || given == CAIRN_NAME;
  return given == kind || (kind == CAIRN_REAL && given == CAIRN_INTEGER);
}

// One that does not fit its verb is left with none.
static void read_action(CairnAction* action, const char* json) {
  const uint64_t player = read_integer(member(json, "player"));
  char* name = read_string(member(json, "do"));
  const CairnVerb* verb = player <= UINT32_MAX ? find_verb(session.game, name) : NULL;
  free(name);
  *action = (CairnAction){(uint32_t)player, .verb = verb ? verb->name : NULL};
  for (size_t i = 0; verb && i < count_arguments(verb); ++i) {
    const char* given = member(json, verb->args[i].name);
    if (!fits(given, verb->args[i].kind)) action->verb = NULL;
    action->args[i] = read_value(given, verb->args[i].kind);
    action->args[i].name = verb->args[i].name;
  }
}

static void read_step(void) {
  free_actions();
  for (const char* json = first_in(requested("actions")); json; json = next_after(json)) {
    read_action(&CAIRN_APPEND(session.actions, session.action_count), json);
  }
  if (is_fallible()) cairn_modules.faults->begin_step(requested("faults"), session.action_count);
}

// NULL, or why the process is unfit for another.
static const char* end_life(void) {
  cairn_run_stop(session.run);
  const char* remains = is_fallible() ? cairn_modules.faults->end_life(session.start.folder) : NULL;
  free_actions();
  cairn_free_values(session.start.setup);
  cairn_free_values(session.start.pack);
  free(session.given_folder);
  session.run = NULL;
  session.start = (CairnStart){0};
  session.given_folder = NULL;
  session.has_opened = session.loop_returned = session.was_stopped = false;
  return remains;
}

static void read_start(void) {
  if (requested("folder")) session.given_folder = read_string(requested("folder"));
  session.start = (CairnStart){.seed = read_integer(requested("seed")),
                               .setup = cairn_parse(requested("setup")),
                               .pack = cairn_parse(requested("pack")),
                               .rules = (int)read_integer(requested("rules")),
                               .folder = session.given_folder,
                               .restarts = (int)read_integer(requested("restarts"))};
  if (session.start.rules == 0) session.start.rules = 1;
}

static bool begin_life(void) {
  const char* refusal = end_life();
  read_start();
  if (session.start.restarts == 0) remove_own_folder(&session.own_folder);
  CairnRun* run = new_run(session.game);
  run->is_served = true;
  run->begun_ticks = read_integer(requested("tick"));
  if (!refusal) refusal = start_run(run, &session.start, &session.own_folder);
  if (refusal) {
    put_error(refusal);
    free_run(run);
  } else {
    session.run = run;
  }
  return !refusal;
}

static void put_choices(const CairnRun* run) {
  if (!run->game->choices) return;
  if (!cairn_modules.tell_choices) cairn_die("a game with `choices` needs cairn_choices.c");
  cairn_modules.tell_choices(&session.reply, run->game, run->state);
}

static void put_opening(Text* text, CairnRun* run) {
  put_whole_holdings(text, run);
  put_choices(run);
  put_flag(text, "fallible", is_fallible());
  if (session.start.restarts > 0) put_if_any(text, "ledger", "[]", &run->tick.ledger);
  session.has_opened = true;
}

static void put_what_was_told(Text* text, const CairnTick* tick) {
  put_enclosed(text, "events", "[]", &tick->events);
  put_if_any(text, "ledger", "[]", &tick->ledger);
  put_if_any(text, "broken", "[]", &tick->broken);
  put_if_any(text, "reached", "[]", &tick->reached);
  put_if_any(text, "progress", "{}", &tick->progress);
  put_held(text, &tick->held);
  if (is_fallible()) cairn_modules.faults->tell_calls(&session.reply);
}

static void put_results(Text* text, const CairnRun* run) {
  put_what_was_told(text, &run->tick);
  put_if_any(text, "holdings_changed", "{}", &run->changed);
  put_choices(run);
  put_flag(text, "finished", session.loop_returned || is_finished(run));
  if (run->game->fields && !is_asked("skip_hash")) {
    Text saved = {0};
    save_fields(&saved, run->game->fields, run->state, run->game->opaque);
    put_digest(text, "hash", &saved);
  }
}

bool cairn_was_rejected(size_t part) {
  const CairnTick* tick = session.run ? &session.run->tick : NULL;
  return tick && part < tick->action_count && tick->outcomes[part].rejection;
}

void cairn_stop_step(void) {
  Text* text = &session.reply.text;
  CairnTick* tick = &session.run->tick;
  if (is_in_action(tick)) put_value(text, cairn_integer("waiting", 1));
  close_exchange(tick);
  cut(&tick->ledger, tick->ledger_size_before_part);
  begin_part(tick, CAIRN_NO_PART);
  put_what_was_told(text, tick);
  put_flag(text, "stopped", true);
  send_reply();
  session.was_stopped = true;
  longjmp(session.leave_the_game, 1);
}

static void put_save(Text* text, const CairnRun* run) {
  put_key(text, "state");
  run->game->fields ? save_fields(text, run->game->fields, run->state, NULL) : put(text, "null");
  if (!has_store(run->game)) return;
  put_value(text, cairn_text("unsaved", "the game's store: it lies outside the process"));
}

static void load(Text* text, CairnRun* run) {
  if (!load_fields(requested("state"), run->game->fields, run->state)) {
    put_error("the saved state lacks a field of this build");
    return;
  }
  put_whole_holdings(text, run);
  put_choices(run);
}

static void put_drawing(Text* text, const CairnRun* run) {
  static const char opening[] = "{\"drawing\":";
  run->game->draw(run->state, &session.reply);
  put(text, "]}");
  if (strncmp(chars(text), opening, strlen(opening)) == 0) return;
  put_error("a drawing begins with cairn_draw_size");
}

static void put_suggestion(Text* text, const CairnRun* run) {
  CairnDice dice = read_integer(requested("random"));
  const int players = (int)read_integer(requested("players"));
  put(text, "\"ticks\":[");
  run->game->suggest(run->state, &dice, players > 0 ? players : 1, &session.reply);
  put(text, "]");
}

static void answer_about_run(Text* text, const CairnGame* game, CairnRun* run) {
  if (is_op("step")) {
    read_step();
    cairn_run_step(run, session.actions, session.action_count, NULL);
    put_results(text, run);
  } else if (is_op("save") && (game->fields || has_store(game))) {
    put_save(text, run);
  } else if (is_op("load") && game->fields && !session.own_loop) {
    load(text, run);
  } else if (is_op("observe") && game->observe) {
    game->observe(run->state, (uint32_t)read_integer(requested("player")), &session.reply);
  } else if (is_op("draw") && game->draw) {
    put_drawing(text, run);
  } else if (is_op("suggest") && game->suggest) {
    put_suggestion(text, run);
  } else {
    put_error("this game does not answer that op");
  }
}

static int64_t utc_offset(time_t now) {
  struct tm local = {0};
  tzset();
#ifdef _WIN32
  localtime_s(&local, &now);
  return _mkgmtime(&local) - now;
#else
  localtime_r(&now, &local);
  return local.tm_gmtoff;
#endif
}

static void put_environment(Text* text) {
  struct timeval now;
  gettimeofday(&now, NULL);
  put_values(text, CAIRN_VALUES(cairn_integer("now", now.tv_sec),
                                cairn_integer("utc_offset", utc_offset(now.tv_sec)),
                                cairn_text("locale", setlocale(LC_ALL, NULL))));
}

static bool has_coverage(void) { return cairn_modules.coverage && cairn_modules.coverage->works(); }

static void put_hello(Text* text, const CairnGame* game) {
  static const char coverage_needs[] =
      "build with -O0 -gdwarf-5 -fsanitize-coverage=trace-pc (clang: trace-pc,no-prune "
      "-fno-sanitize-link-runtime), and link cairn*.c, compiled without those flags";
  const Abilities can = {!session.own_loop, cairn_modules.faults != NULL, has_coverage()};
  put_format(text, "\"protocol\":1,\"rules\":%d", current_rules(game));
  put_declaration(text, game, can);
  put_object(text, "pack", game->pack);
  put_if_given(text, cairn_text("token", setting("CAIRN_TOKEN")));
  if (setting("CAIRN_COVERAGE") && !can.coverage) {
    put_value(text, cairn_text("coverage_needs", coverage_needs));
  }
}

static void answer(void) {
  Text* text = &session.reply.text;
  const CairnGame* game = session.game;
  if (is_op("hello")) {
    put_hello(text, game);
  } else if (is_op("environment")) {
    put_environment(text);
  } else if (is_op("source") && has_coverage()) {
    cairn_modules.coverage->tell_source(&session.reply);
  } else if (is_op("world") && game->world) {
    game->world(&(CairnDice){read_integer(requested("random"))}, &session.reply);
  } else if (is_op("start")) {
    if (begin_life()) put_opening(text, session.run);
  } else if (session.was_stopped) {
    put_error("the run was stopped, and has not restarted");
  } else if (session.run) {
    answer_about_run(text, game, session.run);
  } else {
    put_error("no run has started");
  }
  send_reply();
}

// A game that owns its loop

static void reply_from_loop(void) {
  if (session.has_opened) {
    close_tick(session.run);
    put_results(&session.reply.text, session.run);
  } else {
    put_opening(&session.reply.text, session.run);
  }
  send_reply();
}

static void await_step(void) {
  for (; receive(); answer()) {
    if (is_op("step")) return;
    session.request_waits = is_op("start");
    if (session.request_waits) break;
  }
  longjmp(session.leave_the_game, 1);
}

const CairnAction* cairn_next_action(void) {
  CairnRun* run = session.run;
  for (;; cairn_reject_action("malformed")) {
    while (session.taken_actions == session.action_count) {
      reply_from_loop();
      await_step();
      read_step();
      open_tick(run, session.actions, session.action_count);
    }
    const size_t index = session.taken_actions++;
    begin_part(&run->tick, index);
    if (run->tick.outcomes[index].verb) return &session.actions[index];
  }
}

void cairn_reject_action(const char* reason) {
  CairnTick* tick = &session.run->tick;
  if (!is_in_action(tick)) cairn_die("there is no action to reject");
  reject(tick, tick->part, reason);
}

// A run that starts is left only by longjmp.
static void start_own_loop(void) {
  if (!begin_life()) {
    send_reply();
    return;
  }
  session.own_loop(session.run->state, &session.run->tick);
  for (session.loop_returned = true; cairn_next_action();) cairn_reject_action("finished");
}

void cairn_serve_loop(const CairnGame* game, void (*play)(void* state, CairnTick* tick)) {
  session = (struct Session){.game = game, .own_loop = play, .connection = {.line = open_line()}};
  tell_fatal_signals();
  (void)setjmp(session.leave_the_game);
  while (receive()) session.own_loop&& is_op("start") ? start_own_loop() : answer();
  end_life();
  remove_own_folder(&session.own_folder);
  session.connection.line->close();
  discard(&session.connection.received);
  discard(&session.reply.text);
  discard(&session.draws);
  cairn_tracing = false;
}

void cairn_serve(const CairnGame* game) { cairn_serve_loop(game, NULL); }

// Views

static void put_view_header(Text* text, const CairnView* view) {
  put(text, "{\"cairn_view\":1");
  put_values(text, CAIRN_VALUES(cairn_text("game", view->game), cairn_text("run", view->run),
                                cairn_integer("player", view->player)));
  if (view->lag > 0) put_value(text, cairn_integer("lag", view->lag));
  put_names(text, "fields", view->fields);
  put(text, "}\n");
}

void cairn_view_show(CairnView* view, int64_t tick, const CairnGoods* goods) {
  Text shown = {0}, lines = {0};
  put_goods_list(&shown, "holdings", goods);
  if (!view->started) put_view_header(&lines, view);
  if (!view->started || digest(chars(&shown)) != view->shown) {
    put(&lines, "{");
    if (tick != CAIRN_NO_TICK) put_value(&lines, cairn_integer("tick", tick));
    put_element(&lines, chars(&shown));
    fprintf(view->output, "%s}\n", chars(&lines));
    fflush(view->output);
  }
  view->started = true;
  view->shown = digest(chars(&shown));
  discard(&shown);
  discard(&lines);
}
