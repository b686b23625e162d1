#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/box/adapter/transport.hpp"
#include "misstep/box/box.hpp"

namespace misstep::adapter {
namespace {

template <class Object, auto Release>
using Owned = std::unique_ptr<Object, decltype([](Object* object) { Release(object); })>;
using HeaderList = Owned<curl_slist, curl_slist_free_all>;

HeaderList header_list(const Message& message, const Bindings& values) {
  HeaderList list;
  const auto add = [&list](const std::string& line) {
    list.reset(curl_slist_append(list.release(), line.c_str()));
  };
  for (const auto& [name, text] : message.headers) {
    const std::string value = text.fill(values, name == "cookie" ? Context::kCookie : Context::kLine);
    add(trim(value).empty() ? name + ";" : name + ": " + value);
  }
  // A name with nothing after its colon removes a header that libcurl would add.
  for (const std::string name : {"expect", "content-type"}) {
    if (!message.headers.contains(name)) add(name + ":");
  }
  return list;
}

bool is_loopback(const std::string& host) {
  static const Pattern kLoopback(
      R"((?i)^(?:(?:.*\.)?localhost\.?|127\.[\d.]+|0\.0\.0\.0|::1|::ffff:127\.[\d.]+)$)", {});
  return kLoopback.matches(host);
}

class HttpTransport final : public Transport {
 public:
  HttpTransport(const Adapter& adapter, const Bindings& values, const Budget& budget)
      : adapter_(adapter), budget_(budget), base_(adapter.address.fill(values)), curl_(curl_easy_init()) {
    if (base_.ends_with('/')) base_.pop_back();
    if (adapter.starts_server() || is_loopback(http_address(adapter, values).host)) set(CURLOPT_PROXY, "");
    set(CURLOPT_COOKIEFILE, "");  // cookies, in memory only
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_USERAGENT, "misstep");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_PATH_AS_IS, 1L);
    // libcurl repeats a request whose reused connection dies, and the system would get that input twice.
    set(CURLOPT_FORBID_REUSE, 1L);
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_WRITEFUNCTION, on_body);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_XFERINFOFUNCTION, on_progress);
    set(CURLOPT_XFERINFODATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
  }

  Reply exchange(const Message& message, const Bindings& values, double seconds) override {
    constexpr double kLongestWait = 1e6;
    const HeaderList headers = header_list(message, values);
    const std::string body = message.body ? message.body->fill(values) : "";
    const std::string path = message.path.fill(values, Context::kUrl);
    set(CURLOPT_URL, (base_ + path).c_str());
    set(CURLOPT_HTTPHEADER, headers.get());
    set_method(message, body);
    set(CURLOPT_TIMEOUT_MS, 1 + static_cast<long>(1000 * std::min(seconds, kLongestWait)));
    body_.clear();
    const CURLcode code = curl_easy_perform(curl_.get());
    budget_.check();
    const bool first = std::exchange(is_new_, false);

    if (code == CURLE_OK) return {.frames = {response()}};
    if (code == CURLE_OPERATION_TIMEDOUT && info<long>(CURLINFO_REQUEST_SIZE) > 0)
      return {.ending = Box::kSilence};
    if (code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR ||
        code == CURLE_PARTIAL_FILE || (code == CURLE_COULDNT_CONNECT && !first)) {
      return {.ending = Box::kClosed};
    }
    const std::string cause = code == CURLE_WRITE_ERROR
                                  ? fmt::format("the reply is longer than {} bytes (max_reply)",
                                                grouped(adapter_.limits.reply_bytes))
                                  : printable(error_.data());
    throw NoVerdict(
        fmt::format("{}:{}: the request failed: {}", message.where.file, message.where.line, cause));
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(curl_.get(), option, value);
  }

  template <class Value>
  Value info(CURLINFO which) {
    Value value{};
    curl_easy_getinfo(curl_.get(), which, &value);
    return value;
  }

  void set_method(const Message& message, const std::string& body) {
    const std::string& method = message.method;
    set(CURLOPT_HTTPGET, 1L);
    if (message.body || method == "POST" || method == "PUT" || method == "PATCH") {
      set(CURLOPT_POSTFIELDSIZE, static_cast<long>(body.size()));
      set(CURLOPT_POSTFIELDS, body.data());
    }
    if (method == "HEAD") set(CURLOPT_NOBODY, 1L);
    set(CURLOPT_CUSTOMREQUEST, method.c_str());
  }

  Frame response() {
    Frame frame{.body = body_, .status = std::to_string(info<long>(CURLINFO_RESPONSE_CODE))};
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(curl_.get(), CURLH_HEADER, -1, header)) != nullptr;) {
      std::string& value = frame.headers[lower(header->name)];
      value += (value.empty() ? "" : ", ") + std::string(trim(header->value));
    }
    return frame;
  }

  static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, void* context) {
    auto& self = *static_cast<HttpTransport*>(context);
    self.body_.append(data, size);
    return self.body_.size() <= self.adapter_.limits.reply_bytes ? size : 0;
  }

  static int on_progress(void* context, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<HttpTransport*>(context)->budget_.spent() ? 1 : 0;
  }

  const Adapter& adapter_;
  Budget budget_;
  std::string base_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::string body_;
  Owned<CURL, curl_easy_cleanup> curl_;
  bool is_new_ = true;
};

}  // namespace

Address http_address(const Adapter& adapter, const Bindings& values) {
  const Owned<CURLU, curl_url_cleanup> url(curl_url());
  const auto part = [&url](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(url.get(), which, &text, CURLU_DEFAULT_PORT);
    const Owned<char, curl_free> owned(text);
    return std::string(text != nullptr ? text : "");
  };
  curl_url_set(url.get(), CURLUPART_URL, adapter.address.fill(values).c_str(), 0);
  if ((part(CURLUPART_SCHEME) != "http" && part(CURLUPART_SCHEME) != "https") ||
      !part(CURLUPART_QUERY).empty()) {
    throw InputError(adapter.address.where,
                     "`http` must be the start of a URL, such as \"http://127.0.0.1:8080\"");
  }
  return Address::parse(part(CURLUPART_HOST) + ":" + part(CURLUPART_PORT));
}

std::unique_ptr<Transport> open_http(const Adapter& adapter, const Bindings& values, const Budget& budget) {
  [[maybe_unused]] static const CURLcode once = curl_global_init(CURL_GLOBAL_DEFAULT);
  return std::make_unique<HttpTransport>(adapter, values, budget);
}

}  // namespace misstep::adapter
