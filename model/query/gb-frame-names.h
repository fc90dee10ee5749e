/* What queries need to know of frames and symbols. Until its module has symbols, a frame is named "module!?".
 * In a query, "module!*" stands for any frame of the module, so it means the same before and after. */
#pragma once

#include "model/table/gb-table.h"

#define GB_UNNAMED_FUNCTION "!?"
#define GB_ANY_FUNCTION "!*"
/* In a path: all the frames of the module that follow each other there. */
#define GB_ANY_FUNCTIONS "!**"

/* What a column takes from symbols. */
typedef enum
{
  GB_SYMBOL_USE_NONE,
  GB_SYMBOL_USE_FRAMES,   /* "module!function", in a stack */
  GB_SYMBOL_USE_FUNCTION, /* the function alone */
  GB_SYMBOL_USE_SOURCE,   /* a file, a line or what was inlined */
  GB_SYMBOL_USE_TAG,
} GbSymbolUse;

GbSymbolUse gb_column_get_symbol_use (const GbColumn *column);
/* Whether @module has the module of the frame whose function or source @column has. */
gboolean gb_column_is_module_of (const GbColumn *module, const GbColumn *column);

/* Reference-counted. Its texts are the trace's. */
typedef struct
{
  GPtrArray *unnamed; /* the modules that have frames, and no name for any */
  GPtrArray *named;   /* the other modules */
  GPtrArray *frames;  /* each distinct "module!function" that has a function */
} GbFrameNames;

/* The first use for an edition may read the store. */
GbFrameNames *gb_frame_names_get (GbTrace *trace, GError **error);
void gb_frame_names_unref (GbFrameNames *names);

/* The entry of @modules that equals the @length bytes at @name, ignoring case; or NULL. */
const char *gb_frame_names_find (const GPtrArray *modules, const char *name, gsize length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbFrameNames, gb_frame_names_unref)
