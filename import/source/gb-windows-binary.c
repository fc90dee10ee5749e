#include <glib/gi18n.h>

#include "import/source/gb-binary.h"
#include "import/symbols/files/gb-pe-names.h"
#include "model/base/gb-sort.h"

/* Symbol files are asked about offsets, so the function is sought this far around each of its sites. */
#define REACH_BYTES (96 << 10)
#define MOST_OFFSETS (2 << 20)

typedef struct
{
  GbBinary binary;
  GbPe *pe;
  GbSymbolResolver *finder;
  const GbSymbolIdentity *identity;
  GCancellable *cancellable;
} Binary;

static GBytes *
read_code (GbBinary *binary, guint32 offset, guint32 size)
{
  GbCursor cursor;
  guint8 *data = gb_pe_load (((Binary *) binary)->pe, (GbPeExtent){ offset, size }, &cursor);

  return g_bytes_new_take (data, cursor.size);
}

static void
name_targets (GbBinary *binary, const guint32 *offsets, guint count, char **names)
{
  const Binary *self = (Binary *) binary;
  g_autoptr (GbModuleSymbols) symbols =
    self->finder->resolve (self->finder, self->identity, offsets, count, self->cancellable);

  for (guint i = 0; symbols != NULL && i < count; i++)
    if ((names[i] = gb_pe_name_import (self->pe, offsets[i])) == NULL)
      names[i] = g_strdup (symbols->symbols[i].function);
}

static void
free_binary (GbBinary *binary)
{
  Binary *self = (Binary *) binary;

  g_clear_pointer (&self->pe, gb_pe_free);
  self->finder->free (self->finder);
  g_free (self);
}

static int
compare_sites (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE (((const GbCodeSite *) a)->offset, ((const GbCodeSite *) b)->offset);
}

static void
list_offsets (GbListing *listing)
{
  g_autoptr (GArray) sites = g_array_copy (listing->costs->sites);
  guint64 next = 0;

  g_array_sort (sites, compare_sites);
  for (guint i = 0; i < sites->len; i++)
    {
      const guint64 site = g_array_index (sites, GbCodeSite, i).offset;
      const guint64 reach = listing->offsets->len < MOST_OFFSETS ? REACH_BYTES : 0;

      for (next = MAX (next, MAX (site, reach) - reach); next <= MIN (site + reach, G_MAXUINT32); next++)
        g_array_append_vals (listing->offsets, &(guint32){ next }, 1);
    }
}

static char *
tell_attempts (const char *sentence, const GPtrArray *attempts)
{
  GString *text = g_string_new (sentence);

  for (guint i = 0; i < attempts->len; i++)
    g_string_append_printf (text, "\n%s", (const char *) attempts->pdata[i]);
  return g_string_free (text, FALSE);
}

GbBinary *
gb_windows_binary_open (GbListing *listing, const GbSymbolOptions *options, gboolean is_wanted,
                        GCancellable *cancellable)
{
  const GbSymbolIdentity *identity = &listing->costs->identity;
  g_autoptr (GPtrArray) attempts = g_ptr_array_new_with_free_func (g_free);
  Binary *self = g_memdup2 (&(Binary){ { .read = read_code, .name = name_targets, .free = free_binary },
                                       NULL,
                                       gb_symbol_finder_new (options),
                                       identity,
                                       cancellable },
                            sizeof *self);

  list_offsets (listing);
  listing->symbols =
    gb_symbol_finder_describe (self->finder, identity, listing->costs->function,
                               (gconstpointer) listing->offsets->data, listing->offsets->len, cancellable);
  if (listing->symbols != NULL)
    {
      listing->source_note =
        tell_attempts (listing->symbols->state == GB_SYMBOLS_LOADED
                         ? _ ("The symbol file has no source lines for this function.")
                         : _ ("Source lines need the module’s PDB, which was not loaded."),
                       listing->symbols->attempts);
      self->pe = is_wanted ? gb_symbol_finder_find_binary (self->finder, identity, listing->symbols->folder,
                                                           attempts, cancellable)
                           : NULL;
    }
  if (self->pe == NULL)
    {
      g_autofree char *sentence =
        g_strdup_printf (_ ("The disassembly needs %s, with the time stamp %08X and the size %x."),
                         identity->module_name, identity->time_stamp, identity->image_bytes);

      listing->code_note = tell_attempts (sentence, attempts);
      free_binary (&self->binary);
      return NULL;
    }
  self->binary.machine = self->pe->machine == GB_PE_X86     ? GB_MACHINE_X86
                         : self->pe->machine == GB_PE_X64   ? GB_MACHINE_X64
                         : self->pe->machine == GB_PE_ARM64 ? GB_MACHINE_ARM64
                                                            : GB_MACHINE_OTHER;
  self->binary.base = self->pe->base;
  return &self->binary;
}
