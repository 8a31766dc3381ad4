// Decides which source files are the game's own, and lists their lines and functions.
#include "cairn_coverage.h"

#ifdef CAIRN_HAS_COVERAGE
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static SourceFile *first_file, **next_file = &first_file;

static bool begins_with(const char* text, const char* beginning) {
  return strncmp(text, beginning, strlen(beginning)) == 0;
}

static bool is_of_this_library(const char* path) {
  const char* const* names =
      CAIRN_NAMES("cairn.c", "cairn.h", "cairn_choices.c", "cairn_coverage.c", "cairn_coverage.h",
                  "cairn_coverage_blocks.c", "cairn_coverage_constants.c", "cairn_coverage_dwarf.c",
                  "cairn_coverage_files.c", "cairn_faults.c", "cairn_faults.h", "cairn_socket.c");
  const char* name = strrchr(path, '/') + 1;
  while (*names && strcmp(name, *names) != 0) ++names;
  return *names != NULL;
}

static bool is_installed(const char* path) {
  const char* const* roots = CAIRN_NAMES("/usr/include/", "/usr/lib/", "/usr/lib64/",
                                         "/usr/local/include/", "/usr/local/lib/", "/nix/store/");
  const char* const* folders =
      CAIRN_NAMES("/include/c++/", "/lib/gcc/", "/lib/clang/", "/sysroot/", "-linux-gnu/include/",
                  "/_deps/", "/vcpkg_installed/", "/.conan/", "/.conan2/");
  while (*roots && !begins_with(path, *roots)) ++roots;
  while (*folders && !strstr(path, *folders)) ++folders;
  return *roots || *folders;
}

// By a path that it lies in, or the name of a folder on its way. CMake adds -src to that name.
static bool is_named_by(const char* path, const char* name) {
  char wanted[PATH_MAX];
  if (realpath(name, wanted) && begins_with(path, wanted)) {
    if (path[strlen(wanted)] == '/' || path[strlen(wanted)] == '\0') return true;
  }
  snprintf(wanted, sizeof wanted, "/%s/", name);
  if (strstr(path, wanted)) return true;
  snprintf(wanted, sizeof wanted, "/_deps/%s-src/", name);
  return strstr(path, wanted) != NULL;
}

static bool is_taken_in(const char* path) {
  bool is_named = false;
  for (const char* rest = getenv("CAIRN_COVER"); rest && *rest && !is_named; rest += *rest == ':') {
    char* name = cairn_copy(rest, strcspn(rest, ":"));
    rest += strlen(name);
    is_named = *name && is_named_by(path, name);
    free(name);
  }
  return is_named;
}

// A program may run where its source is not.
static SourceFile* add_file(const char* spelling) {
  char real_path[PATH_MAX];
  const char* path = realpath(spelling, real_path) ? real_path : spelling;
  if (*path != '/' || strchr(strrchr(path, '/'), '<') || is_of_this_library(path)) return NULL;
  if (is_installed(path) && !is_taken_in(path)) return NULL;
  for (SourceFile* known = first_file; known; known = known->next) {
    if (strcmp(known->path, path) == 0) return known;
  }
  SourceFile* file = *next_file = cairn_allocated(calloc(1, sizeof *file));
  file->path = cairn_copy(path, SIZE_MAX);
  next_file = &file->next;
  return file;
}

typedef struct {
  const char* path;
  SourceFile* file;
} Spelling;

static int by_path(const void* left, const void* right) {
  return strcmp(((const Spelling*)left)->path, ((const Spelling*)right)->path);
}

// Each unit of a large program names the same hundreds of headers.
SourceFile* cairn_source_file(const char* path) {
  static void* spellings;
  Spelling* const* known = tfind(&(Spelling){.path = path}, &spellings, by_path);
  if (known) return (*known)->file;
  Spelling* added = cairn_allocated(malloc(sizeof *added));
  *added = (Spelling){cairn_copy(path, SIZE_MAX), add_file(path)};
  cairn_allocated(tsearch(added, &spellings, by_path));
  return added->file;
}

SourceFile* cairn_first_source_file(void) { return first_file; }

char* cairn_source_text(const SourceFile* file) {
  FILE* input = fopen(file->path, "re");
  if (!input) return NULL;
  char* text = NULL;
  const bool has_text = getdelim(&text, &(size_t){0}, '\0', input) > 0;
  fclose(input);
  if (!has_text) free(text);
  return has_text ? text : NULL;
}

// Compilers give a closing brace the code that leaves its block by any way, and may not trace that.
static void find_braces(SourceFile* file) {
  char* text = cairn_source_text(file);
  CAIRN_APPEND(file->lines, file->line_count) = 0;
  for (const char* at = text; at && *at; at += *at == '\n') {
    at += strspn(at, " \t\r});");
    const bool is_brace = *at == '\n' || *at == '\0' || begins_with(at, "//");
    CAIRN_APPEND(file->lines, file->line_count) = is_brace ? LINE_IS_BRACE : 0;
    at += strcspn(at, "\n");
  }
  free(text);
}

bool cairn_count_line(SourceFile* file, uint32_t line) {
  if (file->line_count == 0) find_braces(file);
  while (file->line_count <= line) CAIRN_APPEND(file->lines, file->line_count) = 0;
  if (file->lines[line] & LINE_IS_BRACE) return false;
  file->lines[line] |= LINE_IS_COUNTED;
  return true;
}

static void tell_function(CairnReply* reply, const SourceFunction* function) {
  cairn_reply_open(reply, NULL, "{");
  cairn_reply_add(reply, cairn_text("name", function->name));
  cairn_reply_add(reply, cairn_integer("line", function->first));
  cairn_reply_add(reply, cairn_integer("first", function->first));
  cairn_reply_add(reply, cairn_integer("last", function->last));
  cairn_reply_close(reply, "}");
}

static void tell_file(CairnReply* reply, const SourceFile* file) {
  cairn_reply_open(reply, NULL, "{");
  cairn_reply_add(reply, cairn_text("path", file->path));
  cairn_reply_open(reply, "lines", "[");
  for (size_t line = 0; line < file->line_count; ++line) {
    if (file->lines[line] & LINE_IS_COUNTED)
      cairn_reply_add(reply, cairn_integer(NULL, (int64_t)line));
  }
  cairn_reply_close(reply, "]");
  cairn_reply_open(reply, "functions", "[");
  for (size_t i = 0; i < file->function_count; ++i) tell_function(reply, &file->functions[i]);
  cairn_reply_close(reply, "]");
  cairn_reply_close(reply, "}");
}

void cairn_tell_source(CairnReply* reply) {
  cairn_reply_open(reply, "files", "[");
  for (const SourceFile* file = first_file; file; file = file->next) {
    if (file->line_count > 0) tell_file(reply, file);
  }
  cairn_reply_close(reply, "]");
}
#endif
