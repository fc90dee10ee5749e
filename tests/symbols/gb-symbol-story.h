/* A merged trace, with symbol files for it in the store "store" of the test's folder.
 *
 *   app.exe (100)   app.exe!main > lib.dll!Lib::Step00, 50 samples, of which 20 go on to net.dll!Net::Send;
 *                   the same for Step01 to Step39, with 49 to 11 samples, which end there
 *   tool.exe (200)  tool.exe!? > lib.dll!Lib::Step39, 5 samples; it has the same lib.dll from another path
 *
 * The trace names no PDB for tool.exe. The first 16 bytes of Step00 are Lib::Helper, inlined, at lib.h:7. */
#pragma once

#include <glib.h>

#define STORY_ID "0123456789ABCDEF00112233445566771"

/* Writes "story.etl", and returns its path. */
char *gb_symbol_story_save (void);
