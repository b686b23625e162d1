#include "misstep/formats/xml_stream.hpp"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

#include <algorithm>
#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "misstep/base/error.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMaxText = std::size_t{16} << 20;
constexpr std::size_t kXmlPiece = std::size_t{1} << 16;
constexpr int kXmlOptions = XML_PARSE_NOENT | XML_PARSE_NONET;

const char* chars(const xmlChar* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

/// libxml2's push parser. Exceptions may not cross its frames, so the first is kept and thrown afterwards.
class XmlStream {
 public:
  XmlStream(const std::string& path, XmlVisitor& visitor) : path_(path), visitor_(visitor) {
    xmlSAXHandler handler{};
    handler.initialized = XML_SAX2_MAGIC;
    handler.startElementNs = on_open;
    handler.endElementNs = on_close;
    handler.characters = on_text;
    handler.cdataBlock = on_text;
    handler.entityDecl = on_entity;
    handler.serror = [](void* self, auto* error) { static_cast<XmlStream*>(self)->on_error(*error); };
    parser_.reset(xmlCreatePushParserCtxt(&handler, this, nullptr, 0, nullptr));
    xmlCtxtUseOptions(parser_.get(), kXmlOptions);
    xmlSetStructuredErrorFunc(this, handler.serror);  // errors of encoding come this way
  }
  XmlStream(const XmlStream&) = delete;
  XmlStream& operator=(const XmlStream&) = delete;
  ~XmlStream() {
    xmlSetStructuredErrorFunc(nullptr, nullptr);
    xmlFreeDoc(parser_->myDoc);
  }

  /// `next` gives the file in pieces, and then an empty one.
  void read(const std::function<std::string_view()>& next) {
    std::string_view piece = next();
    // XML allows nothing before its declaration, but editors leave blank lines there.
    const std::string_view blank = piece.substr(0, piece.find_first_not_of(" \t\r\n"));
    blank_lines_ = static_cast<std::size_t>(std::ranges::count(blank, '\n'));
    piece.remove_prefix(blank.size());
    if (piece.empty()) throw InputError({path_}, "the file is empty");
    // A file saved again with a byte-order mark often keeps its old declaration.
    if (piece.starts_with("\xff\xfe") || piece.starts_with("\xfe\xff") || piece.starts_with("\xef\xbb\xbf")) {
      xmlCtxtUseOptions(parser_.get(), kXmlOptions | XML_PARSE_IGNORE_ENC);
    }
    for (; !piece.empty(); piece = next()) feed(piece, false);
    if (depth_ > 0) fail("the file ends before its elements do; is it cut off?");
    feed({}, true);
  }

 private:
  void feed(std::string_view piece, bool last) {
    xmlParseChunk(parser_.get(), piece.data(), static_cast<int>(piece.size()), last ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
  }

  [[nodiscard]] std::size_t line() const {
    return blank_lines_ + static_cast<std::size_t>(xmlSAX2GetLineNumber(parser_.get()));
  }
  [[noreturn]] void fail(std::string_view cause) const { throw InputError({path_, line()}, cause); }

  template <class Action>
  static void guarded(void* self, Action action) {
    auto& stream = *static_cast<XmlStream*>(self);
    if (stream.failure_) return;
    try {
      action(stream);
    } catch (...) {
      stream.failure_ = std::current_exception();
      xmlStopParser(stream.parser_.get());
    }
  }

  static void on_open(void* self, const xmlChar* name, const xmlChar* /*prefix*/, const xmlChar* uri,
                      int /*namespace_count*/, const xmlChar** /*namespaces*/, int count, int /*defaulted*/,
                      const xmlChar** attributes) {
    guarded(self, [&](XmlStream& stream) {
      if (++stream.depth_ > Scanner::kMaxDepth) stream.fail("elements are nested too deeply");
      stream.attributes_.clear();
      // Each attribute is five pointers: name, prefix, namespace, and the two ends of its value.
      for (int at = 0; at < 5 * count; at += 5) {
        if (attributes[at + 1] != nullptr) continue;
        stream.attributes_.push_back(
            {chars(attributes[at]), {chars(attributes[at + 3]), chars(attributes[at + 4])}});
      }
      stream.visitor_.open({chars(name), chars(uri), stream.attributes_, stream.text_, stream.line()});
      stream.text_.clear();
    });
  }

  static void on_close(void* self, const xmlChar* name, const xmlChar* /*prefix*/, const xmlChar* /*uri*/) {
    guarded(self, [&](XmlStream& stream) {
      --stream.depth_;
      stream.visitor_.close(chars(name), stream.text_);
      stream.text_.clear();
    });
  }

  static void on_text(void* self, const xmlChar* text, int length) {
    guarded(self, [&](XmlStream& stream) {
      stream.text_.append(chars(text), static_cast<std::size_t>(length));
      if (stream.text_.size() > kMaxText) stream.fail("an element's text is over the limit of 16 MiB");
    });
  }

  static void on_entity(void* self, const xmlChar* /*name*/, int /*type*/, const xmlChar* /*public_id*/,
                        const xmlChar* /*system_id*/, xmlChar* /*content*/) {
    guarded(self, [](XmlStream& stream) { stream.fail("the file declares an entity; write its text out"); });
  }

  void on_error(const xmlError& error) {
    if (failure_ || (error.level != XML_ERR_FATAL && error.code != XML_WAR_UNDECLARED_ENTITY)) return;
    const std::string_view message = error.message != nullptr ? error.message : "";
    const std::string cause =
        message.find("Huge input") != std::string_view::npos
            ? "a tag is over the limit of 10 MB"
            : "this is not well-formed XML: " + printable(trim(message.substr(0, message.find('\n'))));
    failure_ = std::make_exception_ptr(InputError({path_, line()}, cause));
  }

  const std::string& path_;
  XmlVisitor& visitor_;
  std::unique_ptr<xmlParserCtxt, decltype(&xmlFreeParserCtxt)> parser_{nullptr, xmlFreeParserCtxt};
  std::exception_ptr failure_;
  std::vector<XmlTag::Attribute> attributes_;
  std::string text_;
  int depth_ = 0;
  std::size_t blank_lines_ = 0;
};

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  const auto found = std::ranges::find(attributes, attribute, &Attribute::name);
  return found == attributes.end() ? std::string_view{} : found->value;
}

void stream_xml(const std::string& path, XmlVisitor& visitor) {
  ByteReader bytes(path);
  XmlStream(path, visitor).read([&] { return bytes.next(); });
}

void stream_xml(std::string_view bytes, const std::string& path, XmlVisitor& visitor) {
  XmlStream(path, visitor).read([&] {
    const std::string_view piece = bytes.substr(0, kXmlPiece);
    bytes.remove_prefix(piece.size());
    return piece;
  });
}

}  // namespace misstep
