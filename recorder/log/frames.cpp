#include "recorder/log/frames.hpp"

#include <zstd.h>

#include <algorithm>
#include <cassert>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace cairn {
namespace {

constexpr std::string_view magic = "\x28\xB5\x2F\xFD";
constexpr unsigned checksum_flag = 0x04;  // In the byte after the magic number.
constexpr std::size_t block_bytes = 32'768;

// Columns hold few distinct values in no order. Each is best coded by its own frequencies, so
// zstd's blocks are about as short as a column, and short matches, which are mere chance, are
// passed over.
constexpr std::size_t packed_block_bytes = 1'024;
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

std::string FramePacker::pack(std::string_view content) {
  if (content.size() > limits::frame_bytes) {
    fail("a header or one tick takes {} bytes; the limit is {}", content.size(),
         limits::frame_bytes);
  }
  std::string frame(ZSTD_compressBound(content.size() + content.size() / 64), '\0');
  ZSTD_outBuffer out{frame.data(), frame.size(), 0};
  ZSTD_CCtx_setPledgedSrcSize(context_.get(), content.size());
  for (ZSTD_inBuffer in{content.data(), 0, 0}; in.size < content.size();) {
    in.size = std::min(in.size + packed_block_bytes, content.size());
    const std::size_t unwritten = ZSTD_compressStream2(
        context_.get(), &out, &in, in.size < content.size() ? ZSTD_e_flush : ZSTD_e_end);
    assert(unwritten == 0);
  }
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
  fill(magic.size());
  return magic.starts_with(std::string_view(buffer_).substr(used_, magic.size()));
}

bool FrameReader::next(std::string& content) {
  content.clear();
  const bool more = fill(1);
  frame_offset_ = buffer_offset_ + static_cast<std::int64_t>(used_);
  if (!more) return false;
  if (!starts_with_frame()) throw Damage("no zstd frame starts there");
  if (fill(magic.size() + 1) &&
      (static_cast<unsigned char>(buffer_[used_ + magic.size()]) & checksum_flag) == 0) {
    throw Damage("the frame has no checksum");
  }
  std::size_t size = 0;
  for (std::size_t wanted = 1; wanted != 0;) {
    const bool was_full = size == content.size();
    if (!fill(1) && !was_full) throw Damage("the file ends within a frame", /*is_torn=*/true);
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
