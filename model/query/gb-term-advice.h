/* Says why a term of a filter matches no row, and what the user may have meant. */
#pragma once

#include "model/query/gb-frame-names.h"
#include "model/query/gb-query.h"

/* Adds to @modules those of @names that have no symbols and whose functions @term may be about. With
 * @other, only those count in which it matches a function there. */
void gb_term_list_unnamed_modules (const GbQuery *term, GbTrace *trace, const GbFrameNames *names,
                                   const GbFrameNames *other, GPtrArray *modules);

/* Each of these gives a sentence, or NULL. */

/* If @value, a frame or a path, has "module!?" for a module that has symbols. */
char *gb_advise_on_renamed_frames (const char *value, const GbFrameNames *names);
/* @modules are those that a term needs symbols for. */
char *gb_advise_on_symbols (const GPtrArray *modules, const GbFrameNames *names);
/* @texts are the values of the term's column. Unless @may_guess, only what is very likely a slip is named. */
char *gb_advise_on_text (const GbQuery *term, const GPtrArray *texts, gboolean may_guess);
