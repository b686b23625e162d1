#include <fmt/core.h>

#include <array>

#include "misstep/base/text.hpp"
#include "misstep/report/html/pages.hpp"
#include "misstep/report/junit.hpp"

namespace misstep {
namespace {

constexpr std::string_view kStyle =
#include "embedded/page.css.inc"
    ;
constexpr std::string_view kSharedScript =
#include "embedded/page.js.inc"
    ;

}  // namespace

std::string html_page(const std::string& title, const Finding& finding, const PageBody& body) {
  constexpr std::array<std::string_view, 4> kClasses{"pass", "fail", "unsure", "unsure"};
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}: {1}</title>
<style>{2}</style>
</head>
<body>
<h1>{0} <span>{1}</span></h1>
<pre id="summary" class="{3}">{4}</pre>
{5}
<script id="data" type="application/json">{6}</script>
<script>{7}{8}</script>
</body>
</html>
)",
                     escape_markup(title), escape_markup(finding.name), kStyle,
                     kClasses[static_cast<std::size_t>(finding.kind)], escape_markup(trim(finding.text)),
                     body.markup, replace_all(body.data, "<", "\\u003c"), kSharedScript, body.script);
}

}  // namespace misstep
