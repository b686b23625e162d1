#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/link/transports.hpp"

namespace misstep::adapter {
namespace {

template <class Object, auto Release>
using Owned = std::unique_ptr<Object, decltype([](Object* object) { Release(object); })>;
using HeaderList = Owned<curl_slist, curl_slist_free_all>;

HeaderList header_list(const Bindings& headers) {
  HeaderList list;
  const auto add = [&list](const std::string& line) {
    list.reset(curl_slist_append(list.release(), line.c_str()));
  };
  for (const auto& [name, value] : headers) add(trim(value).empty() ? name + ";" : name + ": " + value);
  // A name with nothing after its colon removes a header that libcurl would add.
  for (const std::string name : {"expect", "content-type"}) {
    if (!headers.contains(name)) add(name + ":");
  }
  return list;
}

class HttpLink final : public Link {
 public:
  HttpLink(const HttpService& service, const ReplyLimits& limits)
      : base_(service.base.text), most_bytes_(limits.reply_bytes) {
    if (base_.ends_with('/')) base_.pop_back();
    if (service.direct || service.base.address.is_loopback()) set(CURLOPT_PROXY, "");
    set(CURLOPT_COOKIEFILE, "");  // cookies, in memory only
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_USERAGENT, "misstep");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_PATH_AS_IS, 1L);
    // libcurl repeats a request whose reused connection dies, and the system would get that input twice.
    set(CURLOPT_FORBID_REUSE, 1L);
    // A connection that is not made must fail before the request could count as unanswered.
    const double seconds = std::min(limits.start_seconds, (Patience::kLookFactor - 1) * limits.reply_seconds);
    set(CURLOPT_CONNECTTIMEOUT_MS, 1 + static_cast<long>(1000 * std::min(seconds, 1e6)));
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_WRITEFUNCTION, on_body);
    set(CURLOPT_WRITEDATA, this);
    trust(service.tls);
  }

  ~HttpLink() override { curl_multi_remove_handle(multi_.get(), curl_.get()); }

  void send(const Request& request) override {
    curl_multi_remove_handle(multi_.get(), curl_.get());
    headers_ = header_list(request.headers);
    sent_ = request.bytes.value_or("");
    set(CURLOPT_URL, (base_ + request.path).c_str());
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_HTTPGET, 1L);
    if (request.bytes || request.method == "POST" || request.method == "PUT" || request.method == "PATCH") {
      set(CURLOPT_POSTFIELDSIZE, static_cast<long>(sent_.size()));
      set(CURLOPT_POSTFIELDS, sent_.data());
    }
    if (request.method == "HEAD") set(CURLOPT_NOBODY, 1L);
    set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
    body_.clear();
    ++requests_;
    curl_multi_add_handle(multi_.get(), curl_.get());
  }

  Got read(Inbox& inbox) override {
    int count = 0;
    curl_multi_perform(multi_.get(), &count);
    const CURLMsg* const done = curl_multi_info_read(multi_.get(), &count);
    if (done == nullptr) return Got::kNothing;
    const CURLcode code = done->data.result;
    if (code == CURLE_OK) {
      inbox.frames.push_back(response());
      return Got::kData;
    }
    if (code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR ||
        code == CURLE_PARTIAL_FILE || (code == CURLE_COULDNT_CONNECT && requests_ > 1)) {
      return Got::kDropped;
    }
    throw NoVerdict(code == CURLE_WRITE_ERROR ? too_long(most_bytes_)
                                              : "the request failed: " + printable(error_.data()));
  }

  void wait(int milliseconds) override { curl_multi_poll(multi_.get(), nullptr, 0, milliseconds, nullptr); }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(curl_.get(), option, value);
  }

  void trust(const TlsOptions& tls) {
    if (!tls.ca.empty()) {
      set(CURLOPT_CAINFO, tls.ca.c_str());
      set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
    if (tls.certificate.empty()) return;
    set(CURLOPT_SSLCERT, tls.certificate.c_str());
    set(CURLOPT_SSLKEY, tls.key.c_str());
  }

  Frame response() {
    long status = 0;
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
    Frame frame{.body = std::exchange(body_, {}), .status = std::to_string(status)};
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(curl_.get(), CURLH_HEADER, -1, header)) != nullptr;) {
      std::string& value = frame.headers[lower(header->name)];
      value += (value.empty() ? "" : ", ") + std::string(trim(header->value));
    }
    return frame;
  }

  static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, void* context) {
    auto& self = *static_cast<HttpLink*>(context);
    self.body_.append(data, size);
    return self.body_.size() <= self.most_bytes_ ? size : 0;
  }

  std::string base_;
  std::size_t most_bytes_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  HeaderList headers_;
  std::string sent_;
  std::string body_;
  std::size_t requests_ = 0;
  Owned<CURLM, curl_multi_cleanup> multi_{curl_multi_init()};
  Owned<CURL, curl_easy_cleanup> curl_{curl_easy_init()};
};

}  // namespace

std::unique_ptr<Link> open_http(const HttpService& service, const ReplyLimits& limits) {
  [[maybe_unused]] static const CURLcode once = curl_global_init(CURL_GLOBAL_DEFAULT);
  return std::make_unique<HttpLink>(service, limits);
}

}  // namespace misstep::adapter
