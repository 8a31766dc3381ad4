// Marks the calls that cairn may fail, or at which it may stop the game. Needs cairn_faults.c.
// A program that includes this header tells cairn that it has such calls.
#ifndef CAIRN_FAULTS_H
#define CAIRN_FAULTS_H

#include "cairn.h"

#ifdef __cplusplus
extern "C" {
#endif

// The value of `call`, or else `failure` with errno set to EIO. A call may fail before or after it
// was made. Only calls of a verb or of end_of_tick count, on the thread that plays them.
#define CAIRN_FALLIBLE(call, failure)                                 \
  __extension__({                                                     \
    const size_t cairn_call = cairn_come_to_call(__FILE__, __LINE__); \
    cairn_call_fails(cairn_call, false) ? (failure) : __extension__({ \
      __typeof__(call) cairn_result = (call);                         \
      cairn_call_fails(cairn_call, true) ? (failure) : cairn_result;  \
    });                                                               \
  })

size_t cairn_come_to_call(const char* file, int line);
bool cairn_call_fails(size_t call, bool after);
void cairn_declare_fallible(void);

#ifndef CAIRN_INTERNAL
__attribute__((constructor)) static void cairn_header_is_included(void) {
  cairn_declare_fallible();
}
#endif

#ifdef __cplusplus
}
#endif

#endif
