#include "sim/core/error.hpp"

#include "sim/core/text.hpp"

namespace cairn {

Error::Error(const std::string& message) : runtime_error(join(split(message, '\0'), "\\x00")) {}

}  // namespace cairn
