// What the files of the coverage module share. A game does not include this.
//
// With -fsanitize-coverage=trace-pc, each basic block begins with a call of one function. Those
// calls are found in the program's code, and its line table says which lines lie between them.
#ifndef CAIRN_COVERAGE_H
#define CAIRN_COVERAGE_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#define CAIRN_INTERNAL
#include "cairn.h"

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
#define CAIRN_HAS_COVERAGE

#include <stdatomic.h>

// Source files

enum { LINE_RAN = 1, LINE_RAN_REJECTED = 2, LINE_IS_COUNTED = 4, LINE_IS_BRACE = 8 };

typedef struct {
  char* name;
  uint32_t first, last;
} SourceFunction;

typedef struct SourceFile {
  struct SourceFile* next;
  char* path;
  uint8_t* lines;  // Flags, by number.
  SourceFunction* functions;
  size_t line_count, function_count;
} SourceFile;

// The same for each spelling of a path. NULL for a file that is not the game's own.
SourceFile* cairn_source_file(const char* path);
SourceFile* cairn_first_source_file(void);
// NULL if it cannot be read. The caller frees it.
char* cairn_source_text(const SourceFile* file);
// False for a line that is never counted.
bool cairn_count_line(SourceFile* file, uint32_t line);
void cairn_tell_source(CairnReply* reply);
void cairn_tell_constants(CairnReply* reply);

// The line table

typedef struct {
  const uint8_t *at, *end;
} Bytes;

typedef struct {
  Bytes lines, line_strings, strings;
} DebugSections;

// The code from `begin` up to `end` comes from that line.
typedef struct {
  uint64_t begin, end;
  SourceFile* file;
  uint32_t line;
} LineRange;

void cairn_read_line_table(DebugSections sections, void (*give)(void* taker, LineRange range),
                           void* taker);

// The program

typedef struct {
  SourceFile* file;
  uint32_t line;
} Place;

typedef struct Block {
  uint64_t address;  // In the file, just past its call.
  Place* places;
  size_t place_count;
  atomic_uint told;  // LINE_RAN and LINE_RAN_REJECTED.
  atomic_bool is_pending;
  struct Block* next_pending;
} Block;

enum { LEAST_CALL_BYTES = 4 };

// The program, or one of its shared objects.
typedef struct Object {
  struct Object* _Atomic next;
  uintptr_t base, begin, size;
  Block* blocks;
  Block** block_at;  // By distance from `begin`, in LEAST_CALL_BYTES. NULL if none is covered.
} Object;

void cairn_find_blocks(Object* object, const char* path);

#endif
#endif
