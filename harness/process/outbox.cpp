#include "harness/process/outbox.hpp"

#include "recorder/io/files.hpp"

namespace cairn {

void Outbox::put(std::string_view bytes, int pipe) {
  if (bytes.size() <= capacity - size_) {
    size_ += bytes.copy(bytes_.data() + size_, bytes.size());
    return;
  }
  for (const std::string_view part : {{bytes_.data(), size_}, bytes})
    write_all(pipe, part, "the supervisor");
  piped_ += size_.exchange(0) + bytes.size();
}

void Outbox::complete(std::string& told) const {
  if (const std::size_t known = told.size() - piped_; told.size() >= piped_ && known < size_)
    told.append(bytes_.data() + known, size_ - known);
}

}  // namespace cairn
