#include "model/kernel_declaration.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.hpp"
#include "model/replay.hpp"

namespace overlap::model {
namespace {

constexpr const char* blur_source =
    "// overlap is what this kernel is for: prose, not a declaration\r\n"
    "// overlap cost: items * (1 + radius) / 2\r\n"
    "// overlap reads in: max(begin - radius, 0) .. end + radius\r\n"
    "// A remark in between.\r\n"
    "kernel void blur(global const uchar *in,  // bytes, (one) a pixel\r\n"
    "                 global uchar* out, uint radius) {}\r\n";

const trace::Launch blur_launch{
    {10, 0, 0}, {20, 1, 1}, {{0, {100, 132}}, {1, {0, 64}}, {.value = 4}}};

TEST(Formula, FollowsPrecedence) {
  const std::vector<std::string> names{"a", "b"};
  EXPECT_EQ(Formula("a - b - 1 + 2 * min(a, b) / (1 + 3)", names)(std::vector{10.0, 6.0}), 6);
}

auto refuses(const std::string& reason) {
  return ::testing::ThrowsMessage<Error>(::testing::HasSubstr(reason));
}

TEST(Formula, RefusesNonsense) {
  const auto parsing = [](const std::string& text) { return [text] { return Formula(text, {}); }; };
  EXPECT_THAT(parsing(""), refuses("a value is missing"));
  EXPECT_THAT(parsing("1 +"), refuses("a value is missing"));
  EXPECT_THAT(parsing("(1"), refuses("lacks a ')'"));
  EXPECT_THAT(parsing("1 2"), refuses("one of + - * / is needed before \"2\""));
  EXPECT_THAT(parsing("1e999"), refuses("out of range"));
  EXPECT_THAT(parsing("c"), refuses("is not known"));
  EXPECT_THAT(parsing("min(1)"), refuses("lacks a ','"));
  EXPECT_THAT(parsing(std::string(100'000, '(')), refuses("too long"));
}

TEST(KernelDeclaration, GivesACostAndRangesWithinTheArgument) {
  const auto declarations = parse_declarations(blur_source);
  ASSERT_EQ(declarations.size(), 1U);
  EXPECT_EQ(declarations[0].kernel.name, "blur");
  trace::Command command;
  declarations[0].apply(blur_launch, command);
  EXPECT_EQ(command.cost, Time(50));
  EXPECT_TRUE(command.accesses ==
              (std::vector<trace::Access>{{0, {106, 26}, false, true}, {1, {0, 64}, true, false}}));
}

TEST(KernelDeclaration, ARepeatedRangeIsRowsUnlessTheyTouch) {
  const auto written = [](std::uint64_t columns) {
    trace::Command command;
    parse_declarations(
        "// overlap writes out: begin .. end every 10 until 10 * end1\n"
        "kernel void k(global char* out) {}")
        .at(0)
        .apply({.size = {columns, 3, 1}, .arguments = {{.buffer = 0, .range = {100, 200}}}},
               command);
    return command.accesses.at(0).region;
  };
  EXPECT_TRUE(written(10) == (trace::Region{100, 30}));
  EXPECT_EQ(written(4).bytes(), 12U);
  EXPECT_TRUE(written(4).run(2) == (trace::ByteRange{120, 124}));
}

// Which of an argument's 30 bytes a kernel reads, as the declaration gives them.
std::string bytes_read(const std::string& range) {
  trace::Command command;
  parse_declarations("// overlap reads in: " + range + "\nkernel void k(global char* in) {}")
      .at(0)
      .apply({.size = {1, 1, 1}, .arguments = {{.buffer = 0, .range = {100, 130}}}}, command);
  std::string bytes(30, '.');
  for (const trace::Access& access : command.accesses) {
    for (std::uint64_t index = 0; index < access.region.runs(); ++index) {
      const trace::ByteRange run = access.region.run(index);
      for (std::uint64_t at = run.begin; at < run.end; ++at) bytes.at(at - 100) = '#';
    }
  }
  return bytes;
}

TEST(KernelDeclaration, RowsOutsideTheArgumentDoNotHideTheOthers) {
  EXPECT_EQ(bytes_read("0 - 8 .. 0 - 4 every 10 until 20"), "..####......####..............");
  EXPECT_EQ(bytes_read("0 - 1 .. 3 every 10 until 30"), "###......####......####.......");
  EXPECT_EQ(bytes_read("7 .. 11 every 10 until 40"), ".......####......####......###");
  EXPECT_EQ(bytes_read("0 - 2 .. 1 every 10 until 99"), "#.......###.......###.......##");
  EXPECT_EQ(bytes_read("0 - 5 .. 7 every 10 until 20"), "#################.............");
  EXPECT_EQ(bytes_read("0 - 5 .. 35 every 50 until 99"), std::string(30, '#'));
  EXPECT_EQ(bytes_read("40 .. 42 every 10 until 99"), std::string(30, '.'));
}

TEST(KernelDeclaration, ReadsPastAttributesArraySizesAndBlockComments) {
  const auto declarations = parse_declarations(
      "// overlap reads table: 0 .. count\n"
      "/**\n"
      " * Looks values up; see f(x).\n"
      " */\n"
      "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(global int table[16],\n"
      "    constant int* other __attribute__((max_constant_size(64))), int count) {}");
  ASSERT_EQ(declarations.size(), 1U);
  EXPECT_EQ(declarations[0].kernel.name, "k");
  EXPECT_EQ(declarations[0].signed_bits.size(), 3U);
}

TEST(KernelDeclaration, ABlockCommentDoesNotSplitADeclaration) {
  const auto declarations = parse_declarations(
      "// overlap reads in: begin .. end\n"
      "/* Each work-item\n"
      "   writes one byte. */\n"
      "// overlap writes out: begin .. end\n"
      "kernel void k(global char* in, global char* out) {}");
  ASSERT_EQ(declarations.size(), 1U);
  EXPECT_EQ(declarations[0].ranges.size(), 2U);
}

TEST(KernelDeclaration, AnIncompleteRangeGetsTheFormThatItShouldHave) {
  EXPECT_THAT([] { bytes_read("begin to end"); }, refuses("BEGIN .. END"));
  EXPECT_THAT([] { bytes_read("begin .. end every 8"); }, refuses("every PITCH until END"));
}

TEST(KernelDeclaration, RefusesAnUnknownArgumentOrAMissingKernel) {
  EXPECT_THAT([] { parse_declarations("// overlap reads x: 0 .. 1\nkernel void k(int y) {}"); },
              refuses("has no argument x"));
  EXPECT_THAT([] { parse_declarations("// overlap cost: 1\n"); }, refuses("above no kernel"));
}

TEST(KernelDeclaration, OnlyTheTrustedSourceCounts) {
  const auto trusted = parse_declarations(blur_source);
  trace::Trace trace{.kernels = {trusted[0].kernel, {"blur", 5}}, .launches = {blur_launch}};
  for (const trace::KernelId kernel : {0U, 1U}) {
    trace.commands.push_back(
        {.kind = trace::CommandKind::kernel, .kernel = kernel, .launch = 0, .cost = Time(1)});
  }
  redeclare_kernels(trace, trusted);
  EXPECT_EQ(trace.commands[0].cost, Time(50));
  EXPECT_EQ(trace.commands[1].launch, trace::none);
  EXPECT_FALSE(trace.commands[1].accesses.at(0).exact);
}

TEST(KernelDeclaration, ArgumentsKeepTheSignOfTheirType) {
  const auto declarations = parse_declarations(
      "// overlap writes out: begin + shift + step .. end + far / 1000000000\n"
      "kernel void k(global char* out, const int shift, short int step, unsigned int far) {}");
  trace::Command command;
  declarations.at(0).apply(
      {{10, 0, 0},
       {20, 1, 1},
       {{0, {0, 64}}, {.value = 0xFFFF'FFFD}, {.value = 0xFFFF}, {.value = 4'000'000'000}}},
      command);
  EXPECT_TRUE(command.accesses == (std::vector<trace::Access>{{0, {6, 28}, true, true}}));
}

}  // namespace
}  // namespace overlap::model
