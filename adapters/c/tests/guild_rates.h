// Constants of each form, in a header that has no code. 1111 and "this" are only a comment.
#define LEAST_WAGE 2 /* 2222 */
#define SPELLINGS 0x1F40, 1'000'000, 0755, 0b101, 77uLL, -31, 40 - 33, 2.5f, .125, -1e-3
#define TEXTS "tab\there", "// no comment", 'q', R"x(a "raw" 3333)x", "\x01"
#define TOO_LONG "0123456789012345678901234567890123456789012345678901234567890123x"
#define IS_RARE(number, text) ((number) >= 9001 || strcmp((text), "amulet") == 0)
