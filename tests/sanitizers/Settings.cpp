// What the sanitizers' runtimes ask of a program as it starts. Built in, the settings hold however it is started.
// ASAN_OPTIONS and its like still override them.

// A finding ends the program with a code that no test expects.
#define COMMON_OPTIONS "exitcode=66:external_symbolizer_path='" SYMBOLIZER "'"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the runtimes name them
extern "C" {

const char* __asan_default_options()
{
    return COMMON_OPTIONS ":check_initialization_order=1";
}

const char* __lsan_default_options()
{
    return "print_suppressions=0";
}

const char* __lsan_default_suppressions()
{
    return "leak:libfontconfig.so\n"  // it holds its patterns by offsets, which do not look like pointers
           "leak:vorbis_info_init\n"; // libsndfile 1.2.2 loses a few kilobytes with each Vorbis file that it refuses
}

const char* __ubsan_default_options()
{
    return COMMON_OPTIONS ":print_stacktrace=1";
}

const char* __tsan_default_options()
{
    return COMMON_OPTIONS ":halt_on_error=1";
}

// Qt and OpenMP order their own threads by atomics and futexes, which ThreadSanitizer cannot see. Only their calls to
// the C library are passed over: Headroom's code is still checked when they call it.
const char* __tsan_default_suppressions()
{
    return "called_from_lib:libQt6Core.so\n"
           "called_from_lib:libQt6Gui.so\n"
           "called_from_lib:libQt6Test.so\n"
           "called_from_lib:libQt6Widgets.so\n"
           "called_from_lib:libomp.so\n";
}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
