/* Gives the demo's functions addresses as they are first named, and describes them in Breakpad's format. */
#pragma once

#include "app/demo/gb-demo-script.h"

#define GB_DEMO_IMAGE_BYTES 0x200000
#define GB_DEMO_FUNCTION_BYTES 0x200

typedef struct GbDemoSymbols GbDemoSymbols;

typedef struct
{
  guint module;    /* an index into the story's */
  guint64 address; /* of the function's start */
} GbDemoFrame;

GbDemoSymbols *gb_demo_symbols_new (const GbDemoStory *story);
void gb_demo_symbols_free (GbDemoSymbols *symbols);

/* The GbDemoFrames of @stack, outermost first. The text must outlive @symbols. */
const GArray *gb_demo_symbols_resolve (GbDemoSymbols *symbols, const char *stack);
/* @stem is a file name without its extension. */
guint gb_demo_symbols_find_module (const GbDemoSymbols *symbols, const char *stem);
guint64 gb_demo_symbols_get_base (const GbDemoSymbols *symbols, guint module);
const GbWrittenPdb *gb_demo_symbols_get_pdb (const GbDemoSymbols *symbols, guint module);

/* The name and the text of a module's symbol file, which has the functions resolved so far. */
char *gb_demo_symbols_format_file_name (const GbDemoSymbols *symbols, guint module);
GBytes *gb_demo_symbols_format_file (const GbDemoSymbols *symbols, guint module);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbDemoSymbols, gb_demo_symbols_free)
