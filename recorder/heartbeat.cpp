#include "recorder/heartbeat.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace cairn {

namespace {

// If so, a request that failed was absurd, and not merely the last straw.
bool has_memory_to_spare() {
  void* const spare = operator new(64 * limits::mebibyte, std::nothrow);
  const bool granted = spare != nullptr;
  operator delete(spare);
  return granted;
}

}  // namespace

thread_local Heartbeat* current_heartbeat = nullptr;

void blame_the_game() {
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const SimFailure&) {
    throw;
  } catch (const std::exception& exception) {
    if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr && !has_memory_to_spare()) throw;
    throw SimFailure(fmt::format("uncaught exception: {}", exception.what()));
  } catch (...) {
    throw SimFailure("uncaught exception");
  }
}

}  // namespace cairn
