/* Real PDBs, made and read by LLVM's tools. */
#pragma once

#include "tests/symbols/gb-symbol-fixture.h"

/* If a tool is missing, skips the test and returns FALSE. */
gboolean gb_llvm_is_present (void);
/* Runs @command, which must succeed, in the test's folder, and returns what it printed. */
char *gb_llvm_run (const char *command, const char *input);
/* Makes app.exe and app.pdb in the test's folder, and returns their identity. */
GbSymbolIdentity gb_llvm_build (const char *source_path, const char *compiler_options,
                                const char *linker_options);
/* Each match of @pattern in @text, as a list of its groups from 0. */
GPtrArray *gb_llvm_match (const char *pattern, const char *text);
