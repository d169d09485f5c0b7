#include "analysis/places.hpp"
#include "trace/trace_file.hpp"
#include "user.hpp"

namespace overlap::end_to_end {
namespace {

using testing::Each;

class CodeBase : public User {
 protected:
  CodeBase() { type("cp \"$CHECKOUT\"/tests/integration/programs/code_base/* ."); }

  void compile(const std::string& flags = "-g") {
    const Result result =
        type("cc -w -shared -fPIC library.c -lOpenCL -s -o libwait.so && cc -w " + flags +
             " main.c -L. -lwait -Wl,-rpath,'$ORIGIN' -lOpenCL -o program");
    ASSERT_TRUE(result.succeeded()) << result.errors;
  }
  Result run(const std::string& arguments) {
    return type("overlap trace --report report.json --save a.trace " + arguments);
  }
  [[nodiscard]] trace::Trace saved() const { return trace::load(workspace_.root / "a.trace"); }
  [[nodiscard]] std::vector<trace::Command> launches() const {
    std::vector<trace::Command> commands = saved().commands;
    std::erase_if(commands, [](auto& each) { return each.kind != trace::CommandKind::kernel; });
    EXPECT_FALSE(commands.empty());
    return commands;
  }
  void expect_declared(std::int64_t cost_ns) const {
    for (const trace::Command& launch : launches()) {
      EXPECT_EQ(launch.cost.count(), cost_ns);
      EXPECT_THAT(launch.accesses, Each(testing::Field(&trace::Access::exact, true)));
    }
  }
};

TEST_F(CodeBase, ACallInAHeaderNamesTheHeaderWithDwarf4And5) {
  for (const std::string flags : {"-gdwarf-4", "-gdwarf-5", "-gdwarf-5 -ffunction-sections"}) {
    compile(flags);
    EXPECT_THAT(run("-- ./program probe").errors, HasText("(helpers.h:7 from main.c:15)")) << flags;
  }
}

TEST_F(CodeBase, FunctionIsNamedWhereThereAreNoLines) {
  compile();
  EXPECT_THAT(run("-- ./program library").errors, HasText("(library_wait from main.c:85)"));
  compile("");
  EXPECT_THAT(run("-- ./program probe").errors, HasText(" in read_at)"));
}

TEST_F(CodeBase, SuppressionHidesOnlyTheCallsThatItNames) {
  compile();
  Result result = run("--suppressions suppressions.json -- ./program probe");
  EXPECT_EQ(result.code, 0) << result.errors;
  EXPECT_THAT(result.errors, HasText("Suppressed: 1 finding."));
  EXPECT_EQ(report().at("suppressed").at(0).at("kind"), "api-error");
  // The two calls fail on the same line, so they would otherwise be one finding.
  EXPECT_EQ(run("--suppressions suppressions.json -- ./program probe fetch").code, 1);
  EXPECT_EQ(report().at("findings").at(0).at("count"), 1);
  result = run("--suppressions suppressions.json -- ./program fetch");
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.errors, HasText("on purpose\" matched nothing"));
}

TEST_F(CodeBase, PrintedSuppressionsAcceptTheSameRun) {
  compile();
  type(
      "overlap trace --print-suppressions -- ./program probe library 2>&1 | sed -n '/^{/,/^]}/p' "
      ">new.json");
  EXPECT_EQ(run("--suppressions new.json -- ./program probe library").code, 0);
  EXPECT_EQ(report().at("suppressed").size(), 2U);
}

TEST_F(CodeBase, BadFilesAreRefusedBeforeTheProgramRuns) {
  const auto refuses = [&](const std::string& option, const std::string& text, const char* words) {
    write_file(workspace_.root / "bad", text);
    EXPECT_TRUE(is_refusal(run(option + " bad -- touch ran"), words)) << text;
  };
  refuses("--suppressions", R"({"format": 1, "suppressions": [{"kind": "api"}]})", "api-error");
  refuses("--suppressions", R"({"format": 1, "suppressions": [{"kind": "race", "in": "f"}]})",
          R"(unknown key "suppressions[0].in")");
  refuses("--kernels", "kernel void f(int n);", "no \"// overlap\" comment");
  refuses("--kernels", "\n//overlap costs: 1\nkernel void f(int n);", "line 2");
  refuses("--kernels", "// overlap cost: m\nkernel void f(int n);", "\"m\" is not known");
  refuses("--kernels", trace::encode({.profile = "{}"}), "simulated");
  EXPECT_FALSE(exists(workspace_.root / "ran"));
}

TEST_F(CodeBase, WarmUpIsLeftOutOfTheFiguresButNotOfTheChecks) {
  compile();
  const Result result = run("--start-at main.c:67 --warm-up 2 -- ./program probe plain");
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.errors, HasText("the warm-up, which is 7 commands"));
  const std::vector<trace::Command> commands = saved().commands;
  EXPECT_EQ(report().at("span_ns"),
            (commands.back().timing.ran.end - commands[7].timing.ran.start).count());
  EXPECT_THAT(type("overlap show a.trace").output, HasText("Critical path: 3 uploads"));
  EXPECT_THAT(run("--warm-up 1 -- ./program plain").errors, HasText("which is 1 command."));
  EXPECT_THAT(run("--start-at nowhere -- ./program plain").errors,
              HasText("No warm-up was left out"));
}

TEST_F(CodeBase, ASeparateFileDeclaresAKernel) {
  compile();
  type(R"(printf '\357\273\277' >windows.cl; sed 's/$/\r/' declarations.cl >>windows.cl)");
  for (const std::string file : {"declarations.cl", "windows.cl"}) {
    EXPECT_EQ(run("--kernels " + file + " -- ./program plain").code, 0);
    expect_declared(10 * 4096 * 3);
  }
  write_file(workspace_.root / "cost.cl",
             "// overlap cost: 7 * items\nkernel void scale();\n// overlap cost: 1\nvoid other();");
  EXPECT_THAT(run("--kernels cost.cl -- ./program linked").errors, HasText("declares `other`"));
  expect_declared(7 * 4096);
  write_file(workspace_.root / "short.cl", "// overlap cost: n\nkernel void scale(int n);");
  EXPECT_THAT(run("--kernels short.cl -- ./program plain").errors, HasText("has 2 parameters"));
}

TEST_F(CodeBase, MeasuredTraceGivesAKernelItsCost) {
  compile();
  ASSERT_THAT(run("-- ./program plain").errors, HasText("Guessed"));
  run("--device cpu -- ./program plain");
  trace::Trace measured = saved();
  for (trace::Command& command : measured.commands) {
    command.timing.stamps.end = command.timing.stamps.start + std::chrono::milliseconds(3);
  }
  trace::save(measured, workspace_.root / "real.trace");
  EXPECT_THAT(run("--kernels real.trace -- ./program plain").errors, Not(HasText("Guessed")));
  EXPECT_EQ(launches().back().timing.ran.length(), std::chrono::milliseconds(3));

  // The calibrated profile has a tiny kernel_scale, which suits only declared costs.
  run("--device sim:h100 --kernels real.trace -- ./program plain");
  const std::chrono::duration<double, std::milli> length = launches().back().timing.ran.length();
  EXPECT_NEAR(length.count(), 3, 0.1);
  EXPECT_THAT(type("overlap show real.trace --on h100").output, HasText("kernel_scale, 0.000"));
  EXPECT_THAT(type("overlap show real.trace --on two_engines").output,
              testing::AllOf(HasText("replayed"), Not(HasText("kernel_scale"))));
}

TEST_F(CodeBase, DeclarationsSurviveLinkingAndACachedBinary) {
  compile();
  for (const std::string step : {"linked", "cached", "cached"}) {
    const Result result = run("-- ./program " + step);
    EXPECT_EQ(result.code, 0) << result.errors;
    expect_declared(100 * 4096);
  }
  EXPECT_TRUE(type("./program cached").succeeded());
}

/// These need PyOpenCL and Boost.Compute.
using Libraries = CodeBase;

TEST_F(Libraries, PythonLinesAreNamedOnEveryThread) {
  write_file(workspace_.root / "script.py", R"(import threading, numpy, pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices())
up, down = cl.CommandQueue(context), cl.CommandQueue(context)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4096)
pending = cl.enqueue_copy(up, buffer, numpy.zeros(512), is_blocking=False)
def fetch():
    cl.enqueue_copy(down, numpy.empty(512), buffer)
other = threading.Thread(target=fetch)
other.start()
other.join()
up.finish()
)");
  const Result result = run("-- /usr/bin/python3 script.py");
  EXPECT_THAT(result.errors,
              HasText("download 0 (script.py:7) may read bytes that upload 0 (script.py:5)"));
  EXPECT_THAT(result.errors, HasText("(made at script.py:4)"));
}

TEST_F(Libraries, PyOpenClsCacheKeepsTheDeclarations) {
  write_file(workspace_.root / "script.py", R"(import pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
source = "// overlap cost: 5000\nkernel void idle() {}"
cl.Program(context, source).build(cache_dir="cache").idle(queue, (1,), None).wait()
)");
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(run("-- /usr/bin/python3 script.py").code, 0);
    expect_declared(5000);
  }
}

TEST_F(Libraries, TheProgramsLineIsNamedAboveBoostComputesFrames) {
  ASSERT_TRUE(type("c++ -g1 -w sort.cxx -lOpenCL -o sort").succeeded());
  run("-- ./sort");
  const trace::Trace trace = saved();
  std::size_t deepest = 0;
  for (const trace::Command& launch : launches()) {
    const trace::Site& site = trace.sites[trace.calls[launch.call].site];
    EXPECT_THAT(analysis::name_of(site).text(), testing::AnyOf("sort.cxx:8", "sort.cxx:9"));
    deepest = std::max(deepest, site.frames.size());
  }
  EXPECT_GT(deepest, 11U);
}

}  // namespace
}  // namespace overlap::end_to_end
