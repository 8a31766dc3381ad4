// Records what a client saw of its loot, for `cairn parity`. docs/live.md has the format.
#pragma once

#include "recorder/io/output_file.hpp"
#include "recorder/live/client.hpp"

namespace cairn {

constexpr int view_version = 1;

class ViewWriter {
 public:
  // Listens to the client from here on. Its file appears with the first update.
  ViewWriter(Client& client, const std::string& folder);
  ViewWriter(const ViewWriter&) = delete;
  ~ViewWriter() { client_.on_update = nullptr; }

  // Notes the last tick that the client heard of.
  void finish();

 private:
  void note(const wire::Update& update);
  void write(const Value& line);

  Client& client_;
  std::string path_;
  std::optional<OutputFile> file_;
};

}  // namespace cairn
