# Duktape runs the scripts of charts. Debian's library cannot interrupt a script, so the source from the same
# package is compiled into misstep's library with the hook that statechart/javascript.cpp defines.

find_path(MISSTEP_DUKTAPE_SOURCE duktape.c PATH_SUFFIXES share/duktape REQUIRED)
set(duktape_folder ${PROJECT_BINARY_DIR}/generated/duktape)

function(misstep_copy_duktape name from to)
  file(READ ${MISSTEP_DUKTAPE_SOURCE}/${name} original)
  string(REPLACE "${from}" "${to}" text "${original}")
  file(CONFIGURE OUTPUT ${duktape_folder}/${name} CONTENT "@text@" @ONLY)
endfunction()

misstep_copy_duktape(duk_config.h "/* __OVERRIDE_DEFINES__ */" [[
#define DUK_USE_INTERRUPT_COUNTER
#define DUK_USE_EXEC_TIMEOUT_CHECK(heap) misstep_script_is_overdue(heap)
#if !defined(__cplusplus)
int misstep_script_is_overdue(void *heap);
#endif
]])
# The hook is not called while a pattern is matched, which has a limit of its own.
misstep_copy_duktape(duktape.c "DUK_RE_EXECUTE_STEPS_LIMIT 1000000000L" "DUK_RE_EXECUTE_STEPS_LIMIT 10000000L")
configure_file(${MISSTEP_DUKTAPE_SOURCE}/duktape.h ${duktape_folder}/duktape.h COPYONLY)

target_sources(misstep PRIVATE ${duktape_folder}/duktape.c)
set_source_files_properties(${duktape_folder}/duktape.c PROPERTIES COMPILE_OPTIONS "-w;-fno-sanitize=undefined")
