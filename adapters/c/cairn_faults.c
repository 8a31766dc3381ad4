// Optional: failed and stopped calls, and the folder of a game that restarts.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#define CAIRN_INTERNAL
#include "cairn_faults.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_BYTES = 4096 };

// Calls

typedef struct {
  size_t part, call;
  bool stops, after;
} Fault;

typedef struct {
  size_t part;
  const char* file;
  int line;
} Call;

static struct {
  Fault* faults;
  Call* calls;
  size_t fault_count, call_count, parts, calls_of_part;
} step;

static _Thread_local size_t part_in_play = CAIRN_NO_PART;
static bool life_met_a_fault;

static bool is(const CairnValue* values, const char* name, const char* text) {
  const char* given = cairn_find(values, name).text;
  return given && strcmp(given, text) == 0;
}

static void begin_step(const char* faults_json, size_t actions) {
  step.fault_count = step.call_count = 0;
  step.parts = actions + 1;
  CairnValue* faults = cairn_parse(faults_json);
  for (const CairnValue* each = faults; each->name; ++each) {
    CairnValue* fault = cairn_parse(each->text);
    if (is(fault, "do", "fail") || is(fault, "do", "stop")) {
      CAIRN_APPEND(step.faults, step.fault_count) = (Fault){
          (size_t)cairn_find(fault, "action").integer, (size_t)cairn_find(fault, "call").integer,
          is(fault, "do", "stop"), is(fault, "after", "true")};
    }
    cairn_free_values(fault);
  }
  cairn_free_values(faults);
}

static void begin_part(size_t part) {
  part_in_play = part;
  step.calls_of_part = 0;
}

// Its number, or 0 for a call that is no fault point.
size_t cairn_come_to_call(const char* file, int line) {
  if (part_in_play == CAIRN_NO_PART) return 0;
  for (const char* slash; (slash = strpbrk(file, "/\\"));) file = slash + 1;
  CAIRN_APPEND(step.calls, step.call_count) = (Call){part_in_play, file, line};
  return ++step.calls_of_part;
}

bool cairn_call_fails(size_t call, bool after) {
  for (size_t i = 0; call > 0 && i < step.fault_count; ++i) {
    const Fault* fault = &step.faults[i];
    if (fault->part != part_in_play || fault->call != call || fault->after != after) continue;
    life_met_a_fault = true;
    if (fault->stops) cairn_stop_step();
    errno = EIO;
    return true;
  }
  return false;
}

static void tell_calls(CairnReply* reply) {
  if (step.call_count == 0) return;
  cairn_reply_open(reply, "calls", "[");
  for (size_t part = 0, i = 0; part < step.parts; ++part) {
    cairn_reply_open(reply, NULL, "[");
    for (; i < step.call_count && step.calls[i].part == part; ++i) {
      char place[PATH_BYTES];
      snprintf(place, sizeof place, "%s:%d", step.calls[i].file, step.calls[i].line);
      cairn_reply_add(reply, cairn_text(NULL, place));
    }
    cairn_reply_close(reply, "]");
  }
  cairn_reply_close(reply, "]");
}

// Folders

#ifdef _WIN32
static char* make_folder(void) {
  char* folder = _tempnam(getenv("TEMP"), "cairn");
  if (folder && mkdir(folder) == 0) return folder;
  free(folder);
  return NULL;
}
#else
static char* make_folder(void) {
  const char* parent = getenv("TMPDIR");
  char folder[PATH_BYTES];
  snprintf(folder, sizeof folder, "%s/cairn-XXXXXX", parent && *parent ? parent : "/tmp");
  return mkdtemp(folder) ? cairn_copy(folder, sizeof folder) : NULL;
}
#endif

static int remove_entry(const char* path, const struct stat* status, int kind, struct FTW* place) {
  (void)status, (void)place;
  (void)(kind == FTW_DP ? rmdir(path) : remove(path));
  return 0;
}

static void remove_folder(const char* folder) {
  enum { OPEN_FOLDERS = 8 };
  nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

#ifdef __linux__
static bool find_open_file(const char* folder, char file[PATH_BYTES]) {
  char real_folder[PATH_BYTES];
  const char* prefix = realpath(folder, real_folder) ? real_folder : folder;
  DIR* descriptors = opendir("/proc/self/fd");
  if (!descriptors) return false;
  bool found = false;
  for (const struct dirent* each; !found && (each = readdir(descriptors));) {
    const ssize_t size = readlinkat(dirfd(descriptors), each->d_name, file, PATH_BYTES - 1);
    file[size > 0 ? size : 0] = '\0';
    found = strncmp(file, prefix, strlen(prefix)) == 0 && file[strlen(prefix)] == '/';
  }
  closedir(descriptors);
  return found;
}
#else
static bool find_open_file(const char* folder, char file[PATH_BYTES]) {
  (void)folder, (void)file;
  return false;
}
#endif

// A file that a fault left open keeps its locks, and enough of them use up the descriptors. Later
// runs would be blamed for either.
static const char* end_life(const char* folder) {
  static char complaint[2 * PATH_BYTES];
  char file[PATH_BYTES];
  const bool leaks = life_met_a_fault && folder && find_open_file(folder, file);
  life_met_a_fault = false;
  if (!leaks) return NULL;
  snprintf(complaint, sizeof complaint,
           "a failed or stopped call left %s open. Close it in `release`, or set `fresh_process`",
           strrchr(file, '/') + 1);
  return complaint;
}

static CairnFaults module = {false,       begin_step,    begin_part, tell_calls,
                             make_folder, remove_folder, end_life};

void cairn_declare_fallible(void) { module.game_is_fallible = true; }

__attribute__((constructor)) static void install(void) { cairn_modules.faults = &module; }
