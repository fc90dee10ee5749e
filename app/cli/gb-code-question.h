/* The question of `functions` and `source`: by default CPU Usage (Sampled) and sum(Count). */
#pragma once

#include "app/cli/gb-cli.h"
#include "app/cli/gb-question.h"
#include "model/analysis/code/gb-functions.h"
#include "model/base/gb-grid.h"

/* In place of gb_question_settle(). It sets all of @stacks but the slice. */
gboolean gb_code_question_settle (GbQuestion *question, GbWeightedStacks *stacks, GError **error);

/* Also says what the user should know of the rows. */
GbFunctions *gb_code_question_answer (const GbQuestion *question, const GbWeightedStacks *stacks,
                                      GbTrace *trace, GError **error);

/* What gb_functions_resolve() gives; else it fails with the nearest name. */
char *gb_code_question_resolve (const GbFunctions *functions, const char *typed, GError **error);

/* In the unit of @format, for people; "" for 0. */
void gb_code_question_add_amount (GbGrid *grid, const GbFormat *format, gint64 amount, const GbTrace *trace);
