// Optional, with the other cairn_coverage files: notes the blocks that run, and tells their lines.
#include "cairn_coverage.h"

#ifdef CAIRN_HAS_COVERAGE
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>

#if defined(__clang__)
#define NOT_TRACED __attribute__((no_sanitize("coverage")))
#elif __GNUC__ >= 12
#define NOT_TRACED __attribute__((no_sanitize_coverage))
#else
#define NOT_TRACED
#endif

static _Atomic enum { UNDECIDED, UNWANTED, WANTED } demand;
static Object* _Atomic objects;
static Block* _Atomic pending;

// Any thread of the game may be the first to run in a shared object, and so add source files.
static pthread_mutex_t sources_lock = PTHREAD_MUTEX_INITIALIZER;
// The code under that lock may be traced too.
static _Thread_local bool is_busy;

NOT_TRACED static void lock_sources(void) {
  is_busy = true;
  pthread_mutex_lock(&sources_lock);
}

NOT_TRACED static void unlock_sources(void) {
  pthread_mutex_unlock(&sources_lock);
  is_busy = false;
}

static Object extent_of(const struct dl_phdr_info* loaded) {
  uintptr_t begin = UINTPTR_MAX, end = 0;
  for (const Elf64_Phdr* part = loaded->dlpi_phdr; part < loaded->dlpi_phdr + loaded->dlpi_phnum;
       ++part) {
    if (part->p_type != PT_LOAD || !(part->p_flags & PF_X)) continue;
    if (part->p_vaddr < begin) begin = part->p_vaddr;
    if (part->p_vaddr + part->p_memsz > end) end = part->p_vaddr + part->p_memsz;
  }
  return (Object){.base = loaded->dlpi_addr,
                  .begin = loaded->dlpi_addr + begin,
                  .size = end > begin ? end - begin + 1 : 0};
}

static int add_object(struct dl_phdr_info* loaded, size_t size, void* nothing) {
  (void)size, (void)nothing;
  const Object extent = extent_of(loaded);
  Object* _Atomic* link = &objects;
  for (; *link; link = &(*link)->next) {
    if ((*link)->begin == extent.begin) return 0;
  }
  Object* object = cairn_allocated(malloc(sizeof *object));
  *object = extent;
  cairn_find_blocks(object, *loaded->dlpi_name ? loaded->dlpi_name : "/proc/self/exe");
  if (object->block_at) link = &objects;  // It will be looked for at every block.
  object->next = *link;
  *link = object;
  return 0;
}

// False if cairn does not want coverage.
NOT_TRACED static bool add_new_objects(void) {
  const char* wish = getenv("CAIRN_COVERAGE");
  if (demand == UNDECIDED) demand = wish && *wish == '1' ? WANTED : UNWANTED;
  if (demand == UNWANTED || is_busy) return false;
  const int games_error = errno;
  lock_sources();
  dl_iterate_phdr(add_object, NULL);
  unlock_sources();
  errno = games_error;
  return true;
}

// It is weak, so that a program may be linked with a fuzzer that has its own.
NOT_TRACED __attribute__((weak)) void __sanitizer_cov_trace_pc(void) {
  if (demand == UNWANTED) return;
  const uintptr_t address = (uintptr_t)__builtin_return_address(0);
  const Object* object = objects;
  for (bool may_be_new = true; !object || address - object->begin >= object->size;) {
    if (object) {
      object = object->next;
    } else if (may_be_new && !is_busy && add_new_objects()) {
      object = objects;
      may_be_new = false;
    } else {
      return;
    }
  }
  Block* block =
      object->block_at ? object->block_at[(address - object->begin) / LEAST_CALL_BYTES] : NULL;
  if (!block || block->is_pending || block->told == (LINE_RAN | LINE_RAN_REJECTED)) return;
  if (block->address != address - object->base || atomic_exchange(&block->is_pending, true)) return;
  block->next_pending = pending;
  while (!atomic_compare_exchange_weak(&pending, &block->next_pending, block)) continue;
}

// An action may be rejected until its tick ends, so what it ran is judged only then.
static struct {
  Block* block;
  size_t part;
} * passages;
static size_t passage_count, part_in_play = CAIRN_NO_PART;

static void begin_part(size_t part) {
  for (Block *block = pending ? atomic_exchange(&pending, NULL) : NULL, *next; block;
       block = next) {
    next = block->next_pending;
    atomic_store_explicit(&block->is_pending, false, memory_order_release);
    if (part_in_play == CAIRN_NO_PART && block->told & LINE_RAN) continue;
    CAIRN_APPEND(passages, passage_count) = (__typeof__(*passages)){block, part_in_play};
  }
  part_in_play = part;
}

static int by_file_and_line(const void* left, const void* right) {
  const Place *one = left, *other = right;
  if (one->file != other->file) return (uintptr_t)one->file < (uintptr_t)other->file ? -1 : 1;
  return (one->line > other->line) - (one->line < other->line);
}

static void tell_places(CairnReply* reply, const char* key, Place* places, size_t count) {
  if (count == 0) return;
  qsort(places, count, sizeof *places, by_file_and_line);
  cairn_reply_open(reply, key, "{");
  for (size_t i = 0; i < count;) {
    const SourceFile* file = places[i].file;
    cairn_reply_open(reply, file->path, "[");
    for (; i < count && places[i].file == file; ++i) {
      cairn_reply_add(reply, cairn_integer(NULL, places[i].line));
    }
    cairn_reply_close(reply, "]");
  }
  cairn_reply_close(reply, "}");
}

static void tell_new_lines(CairnReply* reply, const char* key, uint8_t kind) {
  Place* news = NULL;
  size_t count = 0;
  for (size_t i = 0; i < passage_count; ++i) {
    Block* block = passages[i].block;
    if (block->told & kind || cairn_was_rejected(passages[i].part) != (kind == LINE_RAN_REJECTED))
      continue;
    block->told |= kind;
    for (const Place* place = block->places; place < block->places + block->place_count; ++place) {
      if (!(place->file->lines[place->line] & kind)) CAIRN_APPEND(news, count) = *place;
      place->file->lines[place->line] |= kind;
    }
  }
  tell_places(reply, key, news, count);
  free(news);
}

static void tell_lines(CairnReply* reply) {
  begin_part(CAIRN_NO_PART);
  if (passage_count == 0) return;
  lock_sources();
  tell_new_lines(reply, "ran", LINE_RAN);
  tell_new_lines(reply, "ran_rejected", LINE_RAN_REJECTED);
  unlock_sources();
  passage_count = 0;
}

static void tell_source(CairnReply* reply) {
  lock_sources();
  cairn_tell_source(reply);
  cairn_tell_constants(reply);
  unlock_sources();
}

static bool works(void) { return add_new_objects() && objects && objects->block_at; }

__attribute__((constructor)) static void install(void) {
  static const CairnCoverage module = {works, begin_part, tell_lines, tell_source};
  cairn_modules.coverage = &module;
}
#endif
