/* The binary that a listing's function is in, whatever its format. Offsets are those of the listing. */
#pragma once

#include "import/symbols/gb-symbol-finder.h"
#include "model/analysis/code/gb-listing.h"

typedef enum
{
  GB_MACHINE_OTHER,
  GB_MACHINE_X86,
  GB_MACHINE_X64,
  GB_MACHINE_ARM64
} GbMachine;

typedef struct GbBinary GbBinary;
struct GbBinary
{
  GbMachine machine;
  guint64 base; /* that absolute addresses in its code have */
  /* As many of the bytes as it has. */
  GBytes *(*read) (GbBinary *self, guint32 offset, guint32 size);
  /* Sets each of @names, for g_free(), to what is at one of the ascending @offsets, if that is known. */
  void (*name) (GbBinary *self, const guint32 *offsets, guint count, char **names);
  void (*free) (GbBinary *self);
};

/* These give @listing its offsets and symbols, and notes on what is missing. They return NULL if the binary
 * is not wanted or not found. */
GbBinary *gb_windows_binary_open (GbListing *listing, const GbSymbolOptions *options, gboolean is_wanted,
                                  GCancellable *cancellable);
/* It also moves the sites from where perf places them to their addresses in the file. */
GbBinary *gb_elf_binary_open (GbListing *listing, const GbSymbolOptions *options);
