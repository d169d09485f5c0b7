#include "model/formula.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "base/error.hpp"

namespace overlap::model {
namespace {

// It bounds the parser's recursion and the evaluator's stack.
constexpr std::size_t longest_formula = 400;

}  // namespace

class Formula::Parser {
 public:
  Parser(std::string_view text, std::span<const std::string> names, std::vector<Step>& steps)
      : text_(text), rest_(text), names_(names), steps_(steps) {}

  void whole() {
    if (text_.size() > longest_formula) fail("it is too long");
    sum();
    skip_spaces();
    if (!rest_.empty()) fail("one of + - * / is needed before \"" + std::string(rest_) + '"');
  }

 private:
  [[noreturn]] void fail(const std::string& why) const {
    throw Error("cannot read the formula \"" + std::string(text_) + "\": " + why);
  }
  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
  }
  bool accept(char symbol) {
    skip_spaces();
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void expect(char symbol) {
    if (!accept(symbol)) fail(std::string("it lacks a '") + symbol + "'");
  }
  void sum() {
    product();
    for (bool plus = false; (plus = accept('+')) || accept('-');) {
      product();
      steps_.push_back({plus ? Op::add : Op::subtract});
    }
  }
  void product() {
    factor();
    for (bool times = false; (times = accept('*')) || accept('/');) {
      factor();
      steps_.push_back({times ? Op::multiply : Op::divide});
    }
  }
  void factor() {
    if (accept('(')) {
      sum();
      expect(')');
    } else if (!rest_.empty() && std::isdigit(static_cast<unsigned char>(rest_.front())) != 0) {
      double number = 0;
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
      if (error != std::errc{}) fail("a number is out of range");
      rest_.remove_prefix(end - rest_.begin());
      steps_.push_back({Op::number, number});
    } else {
      name();
    }
  }
  void name() {
    const auto* end = std::ranges::find_if(
        rest_, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; });
    const std::string word(rest_.begin(), end);
    rest_.remove_prefix(word.size());
    if (word.empty()) fail("a value is missing");
    if ((word == "min" || word == "max") && accept('(')) {
      sum();
      expect(',');
      sum();
      expect(')');
      steps_.push_back({word == "min" ? Op::min : Op::max});
      return;
    }
    // From the back, so that a kernel's argument hides a built-in name.
    const auto found = std::find(names_.rbegin(), names_.rend(), word);
    if (found == names_.rend()) fail("\"" + word + "\" is not known");
    steps_.push_back({Op::name, static_cast<double>(names_.rend() - found - 1)});
  }

  std::string_view text_;
  std::string_view rest_;
  std::span<const std::string> names_;
  std::vector<Step>& steps_;
};

Formula::Formula(std::string_view text, std::span<const std::string> names) {
  Parser(text, names, steps_).whole();
}

double Formula::operator()(std::span<const double> values) const {
  std::array<double, longest_formula / 2 + 1> stack{};
  std::size_t depth = 0;
  for (const Step& step : steps_) {
    if (step.op == Op::number) {
      stack[depth++] = step.operand;
    } else if (step.op == Op::name) {
      const auto index = static_cast<std::size_t>(step.operand);
      stack[depth++] = index < values.size() ? values[index] : 0;
    } else {
      const double right = stack[--depth];
      double& left = stack[depth - 1];
      left = step.op == Op::add        ? left + right
             : step.op == Op::subtract ? left - right
             : step.op == Op::multiply ? left * right
             : step.op == Op::divide   ? left / right
             : step.op == Op::min      ? std::min(left, right)
                                       : std::max(left, right);
    }
  }
  return stack[0];
}

}  // namespace overlap::model
