/* Why a plan's filter does not keep the rows that its user may expect. Both read the store. */
#pragma once

#include "model/profile/gb-plan.h"

/* Sentences for the user, or NULL if there is nothing to say. If the filter leaves none of the rows in
 * @range, they say so and why. Otherwise they name only likely slips: a value that no row has and that is
 * close to one that some have, a function whose symbols are not loaded, and "module!?" once they are.
 * It stops reading as soon as each term has matched. A failure to read gives NULL. */
char *gb_filter_explain (const GbPlan *plan, GbTrace *trace, GbRange range, GCancellable *cancellable);

/* The modules that have no symbols in @trace, and whose function names the filter, or the focus of callers
 * or callees, may test. A bare name such as [Stack]:~=Alloc may be in any module; with @other, only the
 * modules count in which it tests a function of that trace. NULL-terminated; NULL on failure. */
char **gb_filter_list_unnamed_modules (const GbPlan *plan, GbTrace *trace, GbTrace *other, GError **error);
