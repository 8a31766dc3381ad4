#include "recorder/log/frames.hpp"

#include <zstd.h>
#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <cassert>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace cairn {
namespace {

constexpr std::string_view magic = "\x28\xB5\x2F\xFD";
constexpr unsigned checksum_flag = 0x04;  // In the byte after the magic number.
constexpr std::size_t block_bytes = 32'768;
constexpr const char* cut_frame = "the file ends within a frame";

// Columns hold few distinct values in no order, so short matches in them are mere chance.
constexpr int least_match_bytes = 7;

}  // namespace

FramePacker::FramePacker(Packing packing)
    : context_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      keyframe_context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  ZSTD_CCtx_setParameter(keyframe_context_.get(), ZSTD_c_compressionLevel,
                         packing == Packing::small ? 16 : 1);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel,
                         packing == Packing::small ? 9 : 1);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_minMatch, least_match_bytes);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
}

std::string FramePacker::pack(std::string_view content, std::span<const std::size_t> cuts) {
  if (content.size() > limits::frame_bytes) {
    fail("a header or one tick takes {} bytes; the limit is {}", content.size(),
         limits::frame_bytes);
  }
  std::string frame(ZSTD_compressBound(content.size()) + 8 * cuts.size(), '\0');
  ZSTD_outBuffer out{frame.data(), frame.size(), 0};
  ZSTD_inBuffer in{content.data(), 0, 0};
  const auto pack_up_to = [&](std::size_t end, ZSTD_EndDirective then) {
    in.size = end;
    const std::size_t unwritten = ZSTD_compressStream2(context_.get(), &out, &in, then);
    assert(unwritten == 0);
  };
  ZSTD_CCtx_setPledgedSrcSize(context_.get(), content.size());
  for (const std::size_t cut : cuts) pack_up_to(cut, ZSTD_e_flush);
  pack_up_to(content.size(), ZSTD_e_end);
  frame.resize(out.pos);
  return frame;
}

std::string FramePacker::pack_keyframe(std::string_view content, std::string_view prefix) {
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  ZSTD_CCtx_refPrefix(keyframe_context_.get(), prefix.data(), prefix.size());
  const std::size_t size = ZSTD_compress2(keyframe_context_.get(), frame.data(), frame.size(),
                                          content.data(), content.size());
  assert(ZSTD_isError(size) == 0);
  frame.resize(size);
  return frame;
}

FrameReader::FrameReader(std::istream& input)
    : input_(input), context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, 25);
}

bool FrameReader::fill(std::size_t bytes) {
  if (buffer_.size() - used_ >= bytes) return true;
  buffer_.erase(0, used_);
  buffer_offset_ += static_cast<std::int64_t>(used_);
  used_ = 0;
  const std::size_t kept = buffer_.size();
  buffer_.resize(block_bytes);
  input_.read(&buffer_[kept], static_cast<std::streamsize>(block_bytes - kept));
  buffer_.resize(kept + static_cast<std::size_t>(input_.gcount()));
  return buffer_.size() >= bytes;
}

std::string FrameReader::unpack_keyframe(std::string_view frame, std::string_view prefix) {
  const auto claimed = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (claimed > limits::keyframe_bytes)
    throw Damage(fmt::format("a keyframe is unsound, or past the limit of {} bytes",
                             limits::keyframe_bytes));
  std::string content(claimed, '\0');
  ZSTD_DCtx_refPrefix(context_.get(), prefix.data(), prefix.size());
  const std::size_t size = ZSTD_decompressDCtx(context_.get(), content.data(), content.size(),
                                               frame.data(), frame.size());
  if (ZSTD_isError(size) != 0)
    throw Damage(fmt::format("a keyframe: zstd: {}", ZSTD_getErrorName(size)));
  return content;
}

bool FrameReader::starts_with_frame() {
  return is_at_skippable_frame() ||
         magic.starts_with(std::string_view(buffer_).substr(used_, magic.size()));
}

std::uint32_t FrameReader::word_at(std::size_t place) const {
  return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(&buffer_[place]));
}

bool FrameReader::is_at_skippable_frame() {
  return fill(4) && (word_at(used_) & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

void FrameReader::skip_frame() {
  if (!fill(8)) throw Damage(cut_frame, /*is_torn=*/true);
  for (std::uint64_t left = std::uint64_t{8} + word_at(used_ + 4); left > 0;) {
    if (!fill(1)) throw Damage(cut_frame, /*is_torn=*/true);
    const std::size_t step = std::min<std::uint64_t>(left, buffer_.size() - used_);
    used_ += step;
    left -= step;
  }
}

bool FrameReader::next(std::string& content) {
  content.clear();
  for (;; skip_frame()) {
    frame_offset_ = buffer_offset_ + static_cast<std::int64_t>(used_);
    if (!is_at_skippable_frame()) break;
  }
  if (!fill(1)) return false;
  if (!starts_with_frame()) throw Damage("no zstd frame starts there");
  if (fill(magic.size() + 1) &&
      (static_cast<unsigned char>(buffer_[used_ + magic.size()]) & checksum_flag) == 0) {
    throw Damage("the frame has no checksum");
  }
  std::size_t size = 0;
  for (std::size_t wanted = 1; wanted != 0;) {
    const bool was_full = size == content.size();
    if (!fill(1) && !was_full) throw Damage(cut_frame, /*is_torn=*/true);
    if (was_full) content.resize(std::clamp<std::size_t>(2 * size, 1'024, limits::frame_bytes + 1));
    ZSTD_inBuffer in{buffer_.data(), buffer_.size(), used_};
    ZSTD_outBuffer out{content.data(), content.size(), size};
    wanted = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_isError(wanted) != 0) throw Damage(fmt::format("zstd: {}", ZSTD_getErrorName(wanted)));
    used_ = in.pos;
    size = out.pos;
    if (size > limits::frame_bytes) {
      throw Damage(
          fmt::format("the frame holds more than the limit of {} bytes", limits::frame_bytes));
    }
  }
  content.resize(size);
  return true;
}

}  // namespace cairn
