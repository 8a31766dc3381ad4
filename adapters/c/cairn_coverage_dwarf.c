// Reads the line table of DWARF 5, the first version in which that names whole paths by itself.
#include "cairn_coverage.h"

#ifdef CAIRN_HAS_COVERAGE
#include <stdlib.h>
#include <string.h>

enum { VERSION = 5 };
enum { CONTENT_PATH = 1, CONTENT_DIRECTORY = 2 };
enum {
  FORM_DATA2 = 0x05,
  FORM_DATA4 = 0x06,
  FORM_DATA8 = 0x07,
  FORM_STRING = 0x08,
  FORM_DATA1 = 0x0B,
  FORM_STRP = 0x0E,
  FORM_UDATA = 0x0F,
  FORM_DATA16 = 0x1E,
  FORM_LINE_STRP = 0x1F,
};
enum {
  OP_EXTENDED = 0,
  OP_COPY = 1,
  OP_ADVANCE_PC = 2,
  OP_ADVANCE_LINE = 3,
  OP_SET_FILE = 4,
  OP_CONST_ADD_PC = 8,
  OP_FIXED_ADVANCE_PC = 9,
};
enum { EXTENDED_END_SEQUENCE = 1, EXTENDED_SET_ADDRESS = 2 };

// Past the end, all of these give nothing or 0.

static Bytes take(Bytes* bytes, uint64_t size) {
  const uint8_t* begin = bytes->at;
  bytes->at = size < (uint64_t)(bytes->end - begin) ? begin + size : bytes->end;
  return (Bytes){begin, bytes->at};
}

static uint64_t take_fixed(Bytes* bytes, size_t size) {
  const Bytes taken = take(bytes, size);
  uint64_t number = 0;
  for (const uint8_t* at = taken.end; at != taken.at;) number = number << 8 | *--at;
  return number;
}

static uint64_t take_varying(Bytes* bytes, bool is_signed) {
  uint64_t number = 0, byte = 0x80;
  unsigned shift = 0;
  for (; byte & 0x80 && shift < 64; shift += 7) {
    byte = take_fixed(bytes, 1);
    number |= (byte & 0x7F) << shift;
  }
  return is_signed && byte & 0x40 && shift < 64 ? number | UINT64_MAX << shift : number;
}

static const char* take_string(Bytes* bytes) {
  if (bytes->at == bytes->end) return "";
  return (const char*)take(bytes, strlen((const char*)bytes->at) + 1).at;
}

static const char* string_at(Bytes section, uint64_t offset) {
  take(&section, offset);
  return take_string(&section);
}

// A unit's header

typedef struct {
  const char* path;
  uint64_t directory;
} Entry;

typedef struct {
  const DebugSections* sections;
  size_t offset_size, instruction_size, line_range, first_special;
  int line_base;
  Bytes operand_counts;
  SourceFile** files;
  size_t file_count;
} Unit;

static void take_content(const Unit* unit, Bytes* header, Bytes* format, Entry* entry) {
  const uint64_t content = take_varying(format, false), form = take_varying(format, false);
  const char* text = "";
  uint64_t number = 0;
  if (form == FORM_STRING) {
    text = take_string(header);
  } else if (form == FORM_LINE_STRP || form == FORM_STRP) {
    text = string_at(form == FORM_STRP ? unit->sections->strings : unit->sections->line_strings,
                     take_fixed(header, unit->offset_size));
  } else if (form == FORM_UDATA) {
    number = take_varying(header, false);
  } else {
    static const uint8_t sizes[] = {
        [FORM_DATA1] = 1, [FORM_DATA2] = 2, [FORM_DATA4] = 4, [FORM_DATA8] = 8, [FORM_DATA16] = 16};
    number = take_fixed(header, form < sizeof sizes ? sizes[form] : 0);
  }
  if (content == CONTENT_PATH) entry->path = text;
  if (content == CONTENT_DIRECTORY) entry->directory = number;
}

// Directories or files: the format of each, and then each.
static Entry* take_entries(const Unit* unit, Bytes* header, size_t* count) {
  const uint64_t contents = take_fixed(header, 1);
  const Bytes format = *header;
  for (uint64_t i = 0; i < 2 * contents; ++i) take_varying(header, false);
  *count = take_varying(header, false);
  Entry* entries = cairn_allocated(calloc(*count + 1, sizeof *entries));
  for (size_t i = 0; i < *count; ++i) {
    Bytes rest = format;
    entries[i].path = "";
    for (uint64_t k = 0; k < contents; ++k) take_content(unit, header, &rest, &entries[i]);
  }
  return entries;
}

static SourceFile* find_file(const char* compiled_in, const char* directory, const char* name) {
  char path[4096];
  if (*name == '/') return cairn_source_file(name);
  *directory == '/' ? snprintf(path, sizeof path, "%s/%s", directory, name)
                    : snprintf(path, sizeof path, "%s/%s/%s", compiled_in, directory, name);
  return cairn_source_file(path);
}

static void read_header(Unit* unit, Bytes header) {
  unit->instruction_size = take_fixed(&header, 1);
  take(&header, 2);
  const int line_base = (int)take_fixed(&header, 1);
  unit->line_base = line_base > INT8_MAX ? line_base - 256 : line_base;
  unit->line_range = take_fixed(&header, 1);
  unit->first_special = take_fixed(&header, 1);
  unit->operand_counts = take(&header, unit->first_special - 1);
  size_t directory_count;
  Entry* directories = take_entries(unit, &header, &directory_count);
  Entry* files = take_entries(unit, &header, &unit->file_count);
  unit->files = cairn_allocated(calloc(unit->file_count + 1, sizeof(SourceFile*)));
  for (size_t i = 0; i < unit->file_count; ++i) {
    const uint64_t directory = files[i].directory;
    if (directory >= directory_count) continue;
    const char* compiled_in = directory == 0 ? "." : directories[0].path;
    unit->files[i] = find_file(compiled_in, directories[directory].path, files[i].path);
  }
  free(directories);
  free(files);
}

// A unit's rows

typedef struct {
  uint64_t address, file, line;
  bool is_dropped;  // The linker gives the address 0 to code that it has left out.
  bool ends_sequence;
} Row;

static bool run_extended(Bytes* code, Row* row) {
  Bytes operation = take(code, take_varying(code, false));
  const uint64_t kind = take_fixed(&operation, 1);
  if (kind == EXTENDED_SET_ADDRESS) {
    row->address = take_fixed(&operation, sizeof row->address);
    row->is_dropped = row->address == 0;
  }
  return row->ends_sequence = kind == EXTENDED_END_SEQUENCE;
}

// True if the row is complete.
static bool run_operation(const Unit* unit, Bytes* code, Row* row) {
  const uint64_t operation = take_fixed(code, 1);
  if (operation >= unit->first_special) {
    const uint64_t steps = operation - unit->first_special;
    row->address += steps / unit->line_range * unit->instruction_size;
    row->line += steps % unit->line_range + (uint64_t)unit->line_base;
    return true;
  }
  if (operation == OP_EXTENDED) return run_extended(code, row);
  if (operation == OP_ADVANCE_PC) {
    row->address += take_varying(code, false) * unit->instruction_size;
  } else if (operation == OP_ADVANCE_LINE) {
    row->line += take_varying(code, true);
  } else if (operation == OP_SET_FILE) {
    row->file = take_varying(code, false);
  } else if (operation == OP_CONST_ADD_PC) {
    row->address += (UINT8_MAX - unit->first_special) / unit->line_range * unit->instruction_size;
  } else if (operation == OP_FIXED_ADVANCE_PC) {
    row->address += take_fixed(code, 2);
  } else {
    for (int i = unit->operand_counts.at[operation - 1]; i > 0; --i) take_varying(code, false);
  }
  return operation == OP_COPY;
}

static void read_rows(const Unit* unit, Bytes code, void (*give)(void*, LineRange), void* taker) {
  const Row first = {.file = 1, .line = 1};
  Row row = first, last = {.ends_sequence = true};
  while (code.at < code.end) {
    if (!run_operation(unit, &code, &row)) continue;
    SourceFile* file = last.file < unit->file_count ? unit->files[last.file] : NULL;
    if (!last.ends_sequence && !last.is_dropped && file && last.line > 0 &&
        row.address > last.address) {
      give(taker, (LineRange){last.address, row.address, file, (uint32_t)last.line});
    }
    last = row;
    if (row.ends_sequence) row = first;
  }
}

void cairn_read_line_table(DebugSections sections, void (*give)(void* taker, LineRange range),
                           void* taker) {
  while (sections.lines.at != sections.lines.end) {
    const uint64_t size = take_fixed(&sections.lines, 4);
    Unit unit = {&sections, .offset_size = size == UINT32_MAX ? 8 : 4};
    Bytes bytes = take(&sections.lines, size == UINT32_MAX ? take_fixed(&sections.lines, 8) : size);
    if (take_fixed(&bytes, 2) != VERSION) continue;
    take(&bytes, 2);
    read_header(&unit, take(&bytes, take_fixed(&bytes, unit.offset_size)));
    if (unit.line_range > 0) read_rows(&unit, bytes, give, taker);
    free(unit.files);
  }
}
#endif
