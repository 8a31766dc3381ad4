// Finds the traced blocks and the functions in an ELF file, and gives each its lines.
#include "cairn_coverage.h"

#ifdef CAIRN_HAS_COVERAGE
#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// It is there if the program has C++ in it.
__attribute__((weak)) char* __cxa_demangle(const char* name, char* room, size_t* size, int* status);

static const char callback_name[] = "__sanitizer_cov_trace_pc";

typedef struct {
  const char* symbol;
  const uint8_t* code;
  uint64_t begin, end;
  size_t first_block, end_block;
  SourceFile* file;
  uint32_t first_line, last_line;
} Function;

typedef struct {
  const uint8_t* bytes;
  const Elf64_Shdr* sections;
  size_t section_count;
  const char* section_names;
  uint64_t callback, callback_stub;  // Either is 0 if there is none.
  Function* functions;
  Block* blocks;
  size_t function_count, block_count;
} Program;

// The file

static const Elf64_Shdr* section_named(const Program* program, const char* name) {
  for (size_t i = 0; i < program->section_count; ++i) {
    const Elf64_Shdr* section = &program->sections[i];
    if (strcmp(program->section_names + section->sh_name, name) == 0) return section;
  }
  return NULL;
}

static const void* content(const Program* program, const Elf64_Shdr* section) {
  return program->bytes + section->sh_offset;
}

static Bytes debug_section(const Program* program, const char* name) {
  const Elf64_Shdr* section = section_named(program, name);
  if (!section || section->sh_flags & SHF_COMPRESSED) return (Bytes){0};
  const uint8_t* at = content(program, section);
  return (Bytes){at, at + section->sh_size};
}

static const char* name_of(const Program* program, const Elf64_Shdr* table, size_t index) {
  const Elf64_Sym* symbols = content(program, table);
  return (const char*)content(program, &program->sections[table->sh_link]) + symbols[index].st_name;
}

// A shared object calls through a stub. The stubs stand in the order of their relocations.
static uint64_t find_callback_stub(const Program* program) {
  enum { STUB_BYTES = 16 };
  const Elf64_Shdr *relocations = section_named(program, ".rela.plt"),
                   *stubs = section_named(program, ".plt.sec");
  if (!stubs) stubs = section_named(program, ".plt");
  if (!relocations || !stubs || relocations->sh_link == 0) return 0;
  const Elf64_Rela* each = content(program, relocations);
  const size_t count = relocations->sh_size / sizeof *each;
#ifdef __x86_64__
  const size_t header_bytes = stubs == section_named(program, ".plt") ? STUB_BYTES : 0;
#else
  const size_t header_bytes = 2 * STUB_BYTES;
#endif
  const Elf64_Shdr* table = &program->sections[relocations->sh_link];
  for (size_t i = 0; i < count; ++i) {
    if (strcmp(name_of(program, table, ELF64_R_SYM(each[i].r_info)), callback_name) != 0) continue;
    return stubs->sh_addr + header_bytes + i * STUB_BYTES;
  }
  return 0;
}

// Machine code

#ifdef __x86_64__
enum { CALL_BYTES = 5, INSTRUCTION_ALIGNMENT = 1 };

static uint64_t called_by(const uint8_t* code, uint64_t address) {
  enum { CALL = 0xE8 };
  if (*code != CALL) return 0;
  int32_t distance;
  memcpy(&distance, code + 1, sizeof distance);
  return address + CALL_BYTES + (uint64_t)distance;
}

static bool only_jumps(const uint8_t* code, size_t size) {
  enum { NOP = 0x90, SHORT_JUMP = 0xEB, JUMP = 0xE9 };
  for (; size > 0 && *code == NOP; --size) ++code;
  return size == 0 || (size == 2 && *code == SHORT_JUMP) || (size == 5 && *code == JUMP);
}

static size_t landing_bytes(const uint8_t* code) {
  static const uint8_t endbr64[] = {0xF3, 0x0F, 0x1E, 0xFA};
  const size_t marked = memcmp(code, endbr64, sizeof endbr64) == 0 ? sizeof endbr64 : 0;
  const uint8_t* move = code + marked;
  const bool moves_rax = (move[0] & 0xFE) == 0x48 && move[1] == 0x89 && (move[2] & 0xF8) == 0xC0;
  return marked + (moves_rax ? 3 : 0);
}
#else
enum { CALL_BYTES = 4, INSTRUCTION_ALIGNMENT = 4 };

static uint32_t instruction_at(const uint8_t* code) {
  uint32_t instruction;
  memcpy(&instruction, code, sizeof instruction);
  return instruction;
}

static uint64_t called_by(const uint8_t* code, uint64_t address) {
  enum { CALL = 0x25 };
  const uint32_t instruction = instruction_at(code);
  return instruction >> 26 == CALL ? address + (uint64_t)((int32_t)(instruction << 6) / 16) : 0;
}

static bool only_jumps(const uint8_t* code, size_t size) {
  enum { JUMP = 0x05 };
  const uint32_t nop = 0xD503201F;
  for (; size > 0 && instruction_at(code) == nop; size -= sizeof nop) code += sizeof nop;
  return size == 0 || (size == sizeof nop && instruction_at(code) >> 26 == JUMP);
}

static size_t landing_bytes(const uint8_t* code) {
  const uint32_t bti_j = 0xD503249F, move_x0 = 0xAA0003E0;
  const size_t marked = instruction_at(code) == bti_j ? sizeof bti_j : 0;
  return marked + ((instruction_at(code + marked) & ~0x1FU) == move_x0 ? sizeof move_x0 : 0);
}
#endif

// Blocks and functions

// Leaves it out if it is not traced.
static void add_function(Program* program, const Elf64_Sym* symbol, const char* name) {
  const Elf64_Shdr* section = &program->sections[symbol->st_shndx];
  const uint8_t* code =
      (const uint8_t*)content(program, section) + symbol->st_value - section->sh_addr;
  const size_t first_block = program->block_count;
  for (size_t at = 0; at + CALL_BYTES <= symbol->st_size; at += INSTRUCTION_ALIGNMENT) {
    const uint64_t called = called_by(code + at, symbol->st_value + at);
    if (!called || (called != program->callback && called != program->callback_stub)) continue;
    CAIRN_APPEND(program->blocks, program->block_count) =
        (Block){.address = symbol->st_value + at + CALL_BYTES};
  }
  if (program->block_count == first_block) return;
  CAIRN_APPEND(program->functions, program->function_count) =
      (Function){name,
                 code,
                 symbol->st_value,
                 symbol->st_value + symbol->st_size,
                 first_block,
                 .end_block = program->block_count};
}

static bool is_made_by_the_compiler(const char* name) {
  return strncmp(name, "_GLOBAL__", strlen("_GLOBAL__")) == 0 || strstr(name, "__cxx_global_") ||
         strstr(name, "__static_initialization_") || strncmp(name, "_sub_", strlen("_sub_")) == 0;
}

static int by_address(const void* left, const void* right) {
  const Function *one = left, *other = right;
  if (one->begin != other->begin) return one->begin < other->begin ? -1 : 1;
  return strcmp(one->symbol, other->symbol);
}

static void find_functions(Program* program) {
  const Elf64_Shdr* table = section_named(program, ".symtab");
  if (!table) return;
  const Elf64_Sym* symbols = content(program, table);
  const size_t count = table->sh_size / sizeof *symbols;
  program->callback_stub = find_callback_stub(program);
  for (size_t i = 0; i < count; ++i) {
    if (strcmp(name_of(program, table, i), callback_name) == 0)
      program->callback = symbols[i].st_value;
  }
  for (size_t i = 0; i < count && (program->callback || program->callback_stub); ++i) {
    const Elf64_Sym* symbol = &symbols[i];
    const bool has_code =
        symbol->st_shndx != SHN_UNDEF && symbol->st_shndx < program->section_count;
    if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || !has_code) continue;
    const char* name = name_of(program, table, i);
    if (!is_made_by_the_compiler(name)) add_function(program, symbol, name);
  }
  if (program->functions)
    qsort(program->functions, program->function_count, sizeof(Function), by_address);
}

// Lines

static Function* function_at(const Program* program, uint64_t address) {
  size_t low = 0;
  for (size_t high = program->function_count; low < high;) {
    const size_t middle = (low + high) / 2;
    program->functions[middle].begin <= address ? (low = middle + 1) : (high = middle);
  }
  return low > 0 && address < program->functions[low - 1].end ? &program->functions[low - 1] : NULL;
}

// What stands before a function's first call belongs to its first block.
static size_t block_at(const Program* program, const Function* function, uint64_t address) {
  size_t low = function->first_block + 1;
  for (size_t high = function->end_block; low < high;) {
    const size_t middle = (low + high) / 2;
    program->blocks[middle].address - CALL_BYTES <= address ? (low = middle + 1) : (high = middle);
  }
  return low - 1;
}

static void add_place(Block* block, Place place) {
  const Place* last = block->place_count > 0 ? &block->places[block->place_count - 1] : NULL;
  if (last && last->file == place.file && last->line == place.line) return;
  CAIRN_APPEND(block->places, block->place_count) = place;
}

// A range belongs to the block in which it begins, since gcc may let it run on over the calls of
// later blocks. gcc also does not trace a block that is only a `break` or the like, and it puts an
// exception aside before the call of the block where that lands.
static void take_range(void* taker, LineRange range) {
  const Program* program = taker;
  Function* function = function_at(program, range.begin);
  if (!function) return;
  if (range.file == function->file && range.line > function->last_line)
    function->last_line = range.line;
  const uint8_t* code = function->code + (range.begin - function->begin);
  if (only_jumps(code, range.end - range.begin) || !cairn_count_line(range.file, range.line))
    return;
  if (range.begin == function->begin) {
    function->file = range.file;
    function->first_line = function->last_line = range.line;
  }
  const uint64_t landed = range.begin + landing_bytes(code);
  const size_t block = block_at(program, function, landed < range.end ? landed : range.begin);
  add_place(&program->blocks[block], (Place){range.file, range.line});
}

// As Shop::buy, with no parameters.
static char* readable_name(const char* symbol) {
  const bool is_mangled = __cxa_demangle && strncmp(symbol, "_Z", 2) == 0;
  char* name = is_mangled ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
  if (!name) return cairn_copy(symbol, strcspn(symbol, "."));
  int depth = 0;
  for (char* at = strrchr(name, ')'); at && at > name; --at) {
    depth += (*at == ')') - (*at == '(');
    if (depth > 0) continue;
    *at = '\0';
    break;
  }
  return name;
}

// A template, or an inline function of a header, may have been compiled many times.
static void name_in_source(const Function* function) {
  SourceFile* file = function->file;
  for (size_t i = 0; i < file->function_count; ++i) {
    if (file->functions[i].first == function->first_line) return;
  }
  CAIRN_APPEND(file->functions, file->function_count) =
      (SourceFunction){readable_name(function->symbol), function->first_line, function->last_line};
}

static void index_blocks(Object* object, const Program* program) {
  object->blocks = program->blocks;
  for (size_t i = 0; i < program->block_count; ++i) {
    Block* block = &program->blocks[i];
    if (block->place_count == 0) continue;
    if (!object->block_at) {
      object->block_at =
          cairn_allocated(calloc(object->size / LEAST_CALL_BYTES + 1, sizeof(Block*)));
    }
    object->block_at[(object->base + block->address - object->begin) / LEAST_CALL_BYTES] = block;
  }
}

static void read_program(Object* object, const uint8_t* bytes) {
  const Elf64_Ehdr* header = (const void*)bytes;
  if (header->e_shnum == 0) return;
  Program program = {bytes, (const void*)(bytes + header->e_shoff),
                     .section_count = header->e_shnum};
  program.section_names = content(&program, &program.sections[header->e_shstrndx]);
  find_functions(&program);
  if (program.function_count == 0) return;
  const DebugSections sections = {debug_section(&program, ".debug_line"),
                                  debug_section(&program, ".debug_line_str"),
                                  debug_section(&program, ".debug_str")};
  cairn_read_line_table(sections, take_range, &program);
  for (size_t i = 0; i < program.function_count; ++i) {
    if (program.functions[i].file) name_in_source(&program.functions[i]);
  }
  index_blocks(object, &program);
  free(program.functions);
}

void cairn_find_blocks(Object* object, const char* path) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  struct stat status;
  const size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
  void* bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (bytes == MAP_FAILED) return;
  if (size > sizeof(Elf64_Ehdr) && memcmp(bytes, ELFMAG, SELFMAG) == 0) read_program(object, bytes);
  munmap(bytes, size);
}
#endif
