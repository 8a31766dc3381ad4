#include "harness/view/page.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/beast/zlib/deflate_stream.hpp>

#include "sim/core/json.hpp"

namespace cairn {
namespace {

// Browsers can undo this, and not yet zstd.
std::string deflated(std::string_view text) {
  namespace zlib = boost::beast::zlib;
  zlib::deflate_stream stream;
  std::string bytes(stream.upper_bound(text.size()), '\0');
  zlib::z_params buffers{text.data(), text.size(), 0, bytes.data(), bytes.size()};
  boost::beast::error_code end;
  stream.write(buffers, zlib::Flush::finish, end);
  assert(end == zlib::error::end_of_stream);
  bytes.resize(buffers.total_out);
  return bytes;
}

std::string in_base64(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Digits = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  return std::string(Digits(bytes.begin()), Digits(bytes.end())) +
         std::string((3 - bytes.size() % 3) % 3, '=');
}

// A module with a data: URL has no folder, so the modules find each other by bare names.
std::string import_map(const Files& files) {
  Object imports;
  for (const auto& [name, source] : files) {
    if (name.ends_with(".js"))
      imports.push_back({"page/" + name, "data:text/javascript;base64," +
                                             in_base64(boost::replace_all_copy(source, "from \"./",
                                                                               "from \"page/"))});
  }
  return to_json(Object{{"imports", imports}});
}

}  // namespace

std::string packed(const Value& data) { return in_base64(deflated(to_json(data))); }

std::string make_page(const Value& data) {
  const Files files = page_files();
  std::string page = files.at("page.html");
  boost::replace_first(page, "/* style */", files.at("page.css"));
  boost::replace_first(page, "/* modules */", import_map(files));
  boost::replace_first(page, "/* data */", packed(data));
  return page;
}

}  // namespace cairn
