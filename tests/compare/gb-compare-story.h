/* Two runs of one job, each a second long, with symbols in the store "store" of the test's folder. They share
 * no process id, thread id, load address or function offset.
 *
 *                                                     old.etl  new.etl
 *   app.exe    main > lib.dll!Parse                       300      305
 *              main > lib.dll!Hash                        100      250   the regression
 *              main > lib.dll!Hash > net.dll!Send           0       20
 *   tool.exe   ? > lib.dll!Parse                           60       60   two processes in old.etl, one in
 * new.etl gone.exe   ?                                           30        0
 *
 * The thread of app.exe is named "Main". Each run has its own build of lib.dll. */
#pragma once

#include "model/analysis/compare/gb-comparison.h"
#include "tests/support/gb-fixture.h"

void gb_compare_story_save (void);
/* Takes the symbols of new.etl's lib.dll out of the store. */
void gb_compare_story_lose_symbols (void);
/* "old.etl" or "new.etl", with the symbols of the store. */
GbTrace *gb_compare_story_open (const char *name);

/* Of the traces' full ranges. */
GbCompareInput gb_compare_fixture_ask (GbTrace *baseline, GbTrace *comparison, GbPlan *plan);
GbComparison *gb_compare_fixture_run (const GbCompareInput *input, GbCompareOptions options);
/* A line for each row but the total: a space for each level, "name baseline comparison", and " ~" for noise.
 */
char *gb_compare_fixture_describe (GbComparison *comparison);
