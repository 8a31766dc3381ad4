// A log's outer layer: closed zstd frames, each with its checksum.
#pragma once

#include <istream>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace cairn {

// Torn: the file stops early. Damaged: what is there is wrong.
class Damage : public std::runtime_error {
 public:
  explicit Damage(const std::string& cause, bool is_torn = false)
      : runtime_error(cause), torn(is_torn) {}

  bool torn;
};

enum class Packing { fast, small };

class FramePacker {
 public:
  explicit FramePacker(Packing packing);

  // A zstd block ends at each of the rising `cuts`, and each block has a code of its own.
  std::string pack(std::string_view content, std::span<const std::size_t> cuts = {});
  // What it shares with `prefix` takes almost no room, but needs that to unpack.
  std::string pack_keyframe(std::string_view content, std::string_view prefix);

 private:
  std::shared_ptr<ZSTD_CCtx_s> context_;
  std::shared_ptr<ZSTD_CCtx_s> keyframe_context_;
};

class FrameReader {
 public:
  explicit FrameReader(std::istream& input);

  // Replaces `content` with that of the next frame, once its checksum has held. False at the end
  // of the input. It passes over zstd's skippable frames. Throws Damage.
  bool next(std::string& content);

  // Of a frame that lies within a record. Throws Damage.
  std::string unpack_keyframe(std::string_view frame, std::string_view prefix);

  bool starts_with_frame();
  std::int64_t frame_offset() const { return frame_offset_; }

 private:
  bool fill(std::size_t bytes);
  std::uint32_t word_at(std::size_t place) const;
  bool is_at_skippable_frame();
  void skip_frame();

  std::istream& input_;
  std::shared_ptr<ZSTD_DCtx_s> context_;
  std::string buffer_;
  std::size_t used_ = 0;
  std::int64_t buffer_offset_ = 0;
  std::int64_t frame_offset_ = 0;
};

}  // namespace cairn
