// Picks the strings and numbers out of the game's source files, in C or C++.
#include "cairn_coverage.h"

#ifdef CAIRN_HAS_COVERAGE
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CONSTANTS = 2000, MOST_CHARACTERS = 64 };

#define DIGITS "0123456789"
#define WORD_LETTERS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS

// Tokens

typedef enum { END, WORD, NUMBER, STRING, CHARACTER, SIGN, OTHER } TokenKind;

typedef struct {
  TokenKind kind;
  const char *begin, *end;
} Token;

static bool is_any(char letter, const char* letters) { return letter && strchr(letters, letter); }

static bool is(Token token, const char* text) {
  return (size_t)(token.end - token.begin) == strlen(text) &&
         strncmp(token.begin, text, strlen(text)) == 0;
}

static const char* past(const char* at, const char* closing) {
  const char* found = strstr(at, closing);
  return found ? found + strlen(closing) : at + strlen(at);
}

static const char* past_blanks(const char* at) {
  for (;;) {
    at += strspn(at, " \t\r\n\\");
    if (at[0] != '/' || !is_any(at[1], "/*")) return at;
    at = past(at + 2, at[1] == '/' ? "\n" : "*/");
  }
}

static const char* past_quoted(const char* at) {
  const char quote = *at++;
  while (*at && *at != quote && *at != '\n') at += at[0] == '\\' && at[1] ? 2 : 1;
  return at + (*at == quote);
}

static const char* past_raw_string(const char* quote) {
  char closing[24];
  snprintf(closing, sizeof closing, ")%.*s\"", (int)strcspn(quote + 1, "("), quote + 1);
  return past(quote, closing);
}

static const char* past_number(const char* at) {
  while (is_any(*at, WORD_LETTERS ".'") || (is_any(*at, "+-") && is_any(at[-1], "eE"))) ++at;
  return at;
}

static Token token_at(const char* at) {
  at = past_blanks(at);
  if (!*at) return (Token){END, at, at};
  if (is_any(*at, "\"'")) return (Token){*at == '"' ? STRING : CHARACTER, at, past_quoted(at)};
  if (is_any(at[*at == '.'], DIGITS)) return (Token){NUMBER, at, past_number(at)};
  const char* end = at + strspn(at, WORD_LETTERS);
  if (end > at && end[-1] == 'R' && *end == '"') return (Token){OTHER, at, past_raw_string(end)};
  if (end > at) return (Token){WORD, at, end};
  return (Token){SIGN, at, at + 1 + (is_any(*at, "=!<>-") ? strspn(at + 1, "=<>") : 0)};
}

static bool compares(Token token) {
  return is(token, "==") || is(token, "!=") || is(token, "<") || is(token, ">") ||
         is(token, "<=") || is(token, ">=") || is(token, "case");
}

static bool is_comparing_function(Token token) {
  const size_t size = (size_t)(token.end - token.begin);
  return token.kind == WORD &&
         (memmem(token.begin, size, "cmp", strlen("cmp")) || is(token, "compare") ||
          is(token, "strstr") || is(token, "starts_with"));
}

// Values

typedef struct {
  CairnValue values[MOST_CONSTANTS];
  size_t count;
} Constants;

static void add(Constants* constants, CairnValue value) {
  if (constants->count == MOST_CONSTANTS) return;
  for (const CairnValue* known = constants->values; known < constants->values + constants->count;
       ++known) {
    if (known->kind != value.kind || known->integer != value.integer || known->real != value.real)
      continue;
    if (!value.text || strcmp(known->text, value.text) == 0) return;
  }
  if (value.text) value.text = cairn_copy(value.text, SIZE_MAX);
  constants->values[constants->count++] = value;
}

// One with an escape by number is left out.
static void add_text(Constants* constants, Token token) {
  static const char escapes[] = "ntr\\\"'?", meanings[] = "\n\t\r\\\"'?";
  char text[4 * MOST_CHARACTERS + 1] = {0};
  size_t size = 0, characters = 0;
  for (const char* at = token.begin + 1; at < token.end - 1; ++at) {
    characters += (*at & 0xC0) != 0x80;
    if (characters > MOST_CHARACTERS || size + 1 == sizeof text) return;
    if (*at != '\\') {
      text[size++] = *at;
    } else if (is_any(*++at, escapes)) {
      text[size++] = meanings[strchr(escapes, *at) - escapes];
    } else {
      return;
    }
  }
  add(constants, cairn_text(NULL, text));
  if (token.kind == CHARACTER && size == 1)
    add(constants, cairn_integer(NULL, (unsigned char)*text));
}

// strtod would follow the game's locale.
static void add_real(Constants* constants, const char* digits, bool is_negative) {
  char json[MOST_CHARACTERS + 8];
  snprintf(json, sizeof json, "[%s0%s]", is_negative ? "-" : "", digits);
  CairnValue* parsed = cairn_parse(json);
  if (isfinite(parsed->real)) add(constants, cairn_real(NULL, parsed->real));
  cairn_free_values(parsed);
}

static void add_number(Constants* constants, Token token, bool is_negative) {
  char digits[MOST_CHARACTERS + 1] = {0};
  size_t size = 0;
  for (const char* at = token.begin; at < token.end && size < MOST_CHARACTERS; ++at) {
    if (*at != '\'') digits[size++] = *at;
  }
  const bool is_binary = is_any(digits[1], "bB"), is_hexadecimal = is_any(digits[1], "xX");
  if (!is_hexadecimal && strpbrk(digits, ".eE")) {
    add_real(constants, digits, is_negative);
    return;
  }
  const uint64_t number = is_binary ? strtoull(digits + 2, NULL, 2) : strtoull(digits, NULL, 0);
  if (number > INT64_MAX) return;
  add(constants, cairn_integer(NULL, is_negative ? -(int64_t)number : (int64_t)number));
}

// Files

// A header of nothing but macros is in no line table.
static void follow_include(const SourceFile* file, Token name) {
  if (name.kind != STRING) return;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*s/%.*s", (int)(strrchr(file->path, '/') - file->path), file->path,
           (int)(name.end - name.begin - 2), name.begin + 1);
  if (access(path, R_OK) == 0) cairn_source_file(path);
}

static bool ends_a_value(Token token) {
  if (token.kind == SIGN) return is(token, ")") || is(token, "]");
  return !is(token, "case") && !is(token, "return");
}

static void scan(const SourceFile* file, const char* text, Constants* compared, Constants* others) {
  size_t depth_in_comparison = 0;
  Token last = {SIGN, text, text};
  for (Token token = token_at(text); token.kind != END; last = token, token = token_at(token.end)) {
    const bool is_negative =
        is(token, "-") && !ends_a_value(last) && token_at(token.end).kind == NUMBER;
    if (is_negative) token = token_at(token.end);
    if (is(last, "#") && is(token, "include")) {
      follow_include(file, token_at(token.end));
      token.end += strcspn(token.end, "\n");
    } else if (is(token, "(")) {
      depth_in_comparison += depth_in_comparison > 0 || is_comparing_function(last);
    } else if (is(token, ")")) {
      depth_in_comparison -= depth_in_comparison > 0;
    } else if (token.kind == NUMBER || token.kind == STRING || token.kind == CHARACTER) {
      const bool is_compared =
          depth_in_comparison > 0 || compares(last) || compares(token_at(token.end));
      Constants* constants = is_compared ? compared : others;
      token.kind == NUMBER ? add_number(constants, token, is_negative) : add_text(constants, token);
    }
  }
}

static void scan_file(const SourceFile* file, Constants* compared, Constants* others) {
  char* text = cairn_source_text(file);
  if (text) scan(file, text, compared, others);
  free(text);
}

static void free_constants(Constants* constants) {
  for (size_t i = 0; i < constants->count; ++i) free((void*)constants->values[i].text);
  free(constants);
}

void cairn_tell_constants(CairnReply* reply) {
  Constants* told = cairn_allocated(calloc(1, sizeof *told));
  Constants* others = cairn_allocated(calloc(1, sizeof *others));
  for (const SourceFile* file = cairn_first_source_file(); file; file = file->next)
    scan_file(file, told, others);
  for (size_t i = 0; i < others->count; ++i) add(told, others->values[i]);
  cairn_reply_open(reply, "constants", "[");
  for (size_t i = 0; i < told->count; ++i) cairn_reply_add(reply, told->values[i]);
  cairn_reply_close(reply, "]");
  free_constants(told);
  free_constants(others);
}
#endif
