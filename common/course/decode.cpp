#include "course/decode.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "trace/error.hpp"

namespace overlap::course {

std::string decode(std::string_view bytes, const std::string& encoding) {
  const auto size = static_cast<std::int32_t>(bytes.size());
  std::int32_t mark = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  const icu::UnicodeString characters(bytes.data() + mark, size - mark,
                                      marked != nullptr ? marked : encoding.c_str());
  if (characters.isBogus() != 0) throw Error("unknown encoding " + encoding);
  std::string text;
  return characters.toUTF8String(text);
}

}  // namespace overlap::course
