/* A fold takes frames out of stacks, and never a row. Presets, queries and --fold write it as one text:
 *
 *   unnamed           a run of "module!?" is one frame
 *   recursion         a frame, or a sequence of up to eight, that repeats is there once
 *   system            a run of the system's frames is its first
 *   scheduler         the kernel's frames that only carry out a wait or a wake merge into their callers
 *   tags              in Frame Tags, a run of frames with one tag is one frame
 *   collapse:MODULE   a run of that module's frames is its first
 *   drop:PATTERN      the stacks with such a frame become [Root]/[Dropped]
 *   offsets[:MODULE]  "module!?" becomes "module!0x1A2B"
 *   PATTERN           such frames merge into their callers
 *
 * A pattern ignores case, has * for any text, and %XX for a byte. Without "!" it is tried on the module and
 * on the function. A list of folds has ";" between them, and is NULL if it has none. */
#pragma once

#include <glib.h>

#define GB_MOST_FOLDS 64
#define GB_FOLD_UNNAMED_TEXT "unnamed"
#define GB_FOLD_TAGS_TEXT "tags"

typedef enum
{
  GB_FOLD_UNNAMED,
  GB_FOLD_RECURSION,
  GB_FOLD_SYSTEM,
  GB_FOLD_SCHEDULER,
  GB_FOLD_TAGS,
  GB_FOLD_COLLAPSE,
  GB_FOLD_DROP,
  GB_FOLD_OFFSETS,
  GB_FOLD_MERGE,
} GbFoldKind;

typedef struct
{
  GbFoldKind kind;
  char *text;
  char **pieces; /* of its pattern, between the stars and in lower case; NULL if it has none */
} GbFold;

/* The first GB_MOST_FOLDS, as GbFolds. */
GArray *gb_folds_parse (const char *folds);
gboolean gb_folds_have (const char *folds, const char *fold);
/* Adds @fold to *@folds, or removes it. */
void gb_folds_set (char **folds, const char *fold, gboolean is_on);

/* The text of a fold on exactly the frame or module @name, which may be NULL. */
char *gb_fold_write (GbFoldKind kind, const char *name);
/* For people. */
char *gb_fold_describe (const GbFold *fold);
/* @frame is "module!function". A fold with no pattern matches all. */
gboolean gb_fold_matches (const GbFold *fold, const char *frame);

/* Whether @frame only carries out a wait or a wake, and so says nothing of what it is for. */
gboolean gb_frame_is_scheduler (const char *frame);

/* In a query, "[Folded LIST]/" before a path says that it is one of folded stacks. Parsing gives the path, or
 * NULL if @value has no such head. */
char *gb_folds_prepend_head (const char *folds, const char *path);
const char *gb_folds_parse_head (const char *value, char **folds);
