/* Puts a listing's amounts on the lines of its source, or of its disassembly. */
#include "model/analysis/code/gb-listing.h"
#include "model/base/gb-sort.h"

/* Of a file that is missing, so many lines are listed at most. */
#define MOST_LINES 1000000

/* Where an instruction is in the source of one inlined call. */
typedef struct
{
  const char *path;
  guint32 line;
  const GbInlineCall *inner; /* that it is in, one level further down; may be NULL */
} Place;

static GbListingPage *
new_page (const GbSourceFile *file)
{
  return g_memdup2 (&(GbListingPage){ file, g_array_new (FALSE, TRUE, sizeof (GbListingLine)),
                                      .texts = g_string_chunk_new (1024), .calls = g_ptr_array_new () },
                    sizeof (GbListingPage));
}

void
gb_listing_page_free (GbListingPage *page)
{
  g_array_unref (page->lines);
  g_ptr_array_unref (page->calls);
  g_string_chunk_free (page->texts);
  g_free (page);
}

static GbListingLine *
get_line (const GbListingPage *page, guint32 index)
{
  return &g_array_index (page->lines, GbListingLine, index);
}

static void
find_hottest (GbListingPage *page)
{
  for (guint32 i = 0; i < page->lines->len; i++)
    if (get_line (page, i)->inclusive > get_line (page, page->hottest)->inclusive)
      page->hottest = i;
}

static Place
find_place (const GbSymbol *symbol, const GbInlineCall *call)
{
  if (symbol != NULL && symbol->call == call)
    return (Place){ symbol->source_file, symbol->line };
  for (const GbInlineCall *inner = symbol != NULL ? symbol->call : NULL; inner != NULL; inner = inner->outer)
    if (inner->outer == call)
      return (Place){ inner->source_file, inner->line, inner };
  return (Place){ 0 };
}

/* NULL if the place has no file or line. */
static GbListingPage *
reach_place (const GbListing *listing, GPtrArray *pages, Place place)
{
  const GbSourceFile *file = place.path != NULL && place.line - 1 < MOST_LINES
                               ? g_hash_table_lookup (listing->files, place.path)
                               : NULL;
  guint at = 0;

  if (file == NULL)
    return NULL;
  while (at < pages->len && ((const GbListingPage *) pages->pdata[at])->file != file)
    at++;
  if (at == pages->len)
    g_ptr_array_add (pages, new_page (file));

  GbListingPage *page = pages->pdata[at];

  for (guint32 i = page->lines->len; i < MAX (place.line, file->lines->len); i++)
    g_array_append_vals (page->lines,
                         &(GbListingLine){ i < file->lines->len ? file->lines->pdata[i] : NULL, i + 1 }, 1);
  get_line (page, place.line - 1)->has_code = TRUE;
  return page;
}

static void
add_call (GbListingLine *line, GHashTable *amounts, const GbInlineCall *call, gint64 amount)
{
  if (!g_hash_table_contains (amounts, call))
    g_hash_table_insert (amounts, (gpointer) call, g_new0 (gint64, 1));

  const gint64 total = *(gint64 *) g_hash_table_lookup (amounts, call) += amount;

  if (line->call == NULL || total > *(const gint64 *) g_hash_table_lookup (amounts, line->call))
    line->call = call;
}

static void
add_passage (const GbListing *listing, GPtrArray *pages, const GbInlineCall *call,
             const GbCodePassage *passage, GHashTable *call_amounts)
{
  const GbCodeSite *sites = &g_array_index (listing->costs->sites, GbCodeSite, passage->first_site);
  g_auto (GbIdMap) counted = { 0 };

  for (guint32 i = 0; i < passage->n_sites; i++)
    {
      const Place place = find_place (gb_listing_find_symbol (listing, sites[i].offset), call);
      GbListingPage *page = reach_place (listing, pages, place);

      if (page == NULL)
        continue;

      GbListingLine *line = get_line (page, place.line - 1);
      const gint64 once = (*gb_id_map_slot (&counted, gb_id_pair (g_direct_hash (page), place.line)))++ == 0
                            ? passage->amount
                            : 0;

      line->self += sites[i].is_self ? passage->amount : 0;
      line->inclusive += once;
      page->inclusive += once;
      if (place.inner != NULL && !g_hash_table_contains (call_amounts, place.inner))
        g_ptr_array_add (page->calls, (gpointer) place.inner);
      if (place.inner != NULL)
        add_call (line, call_amounts, place.inner, passage->amount);
    }
}

static int
compare_calls (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE ((*(const GbInlineCall *const *) a)->line, (*(const GbInlineCall *const *) b)->line);
}

static int
compare_pages (gconstpointer a, gconstpointer b)
{
  return GB_COMPARE ((*(GbListingPage *const *) b)->inclusive, (*(GbListingPage *const *) a)->inclusive);
}

GPtrArray *
gb_listing_make_source_pages (const GbListing *listing, const GbInlineCall *call)
{
  GPtrArray *pages = g_ptr_array_new_with_free_func ((GDestroyNotify) gb_listing_page_free);
  g_autoptr (GHashTable) call_amounts = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  for (guint i = 0; listing->symbols != NULL && i < listing->offsets->len; i++)
    if (g_strcmp0 (listing->symbols->symbols[i].function, listing->costs->function) == 0)
      reach_place (listing, pages, find_place (&listing->symbols->symbols[i], call));
  for (guint i = 0; i < listing->costs->passages->len; i++)
    add_passage (listing, pages, call, &g_array_index (listing->costs->passages, GbCodePassage, i),
                 call_amounts);
  for (guint i = 0; i < pages->len; i++)
    {
      GbListingPage *page = pages->pdata[i];

      find_hottest (page);
      g_ptr_array_sort (page->calls, compare_calls);
    }
  g_ptr_array_sort (pages, compare_pages);
  return pages;
}

static void
add_heading (const GbListing *listing, GbListingPage *page, const GbSymbol *symbol)
{
  const GbSourceFile *file = g_hash_table_lookup (listing->files, symbol->source_file);
  const char *text =
    file != NULL && symbol->line - 1 < file->lines->len ? file->lines->pdata[symbol->line - 1] : "";
  const char *name = symbol->source_file + strlen (symbol->source_file);

  while (name > symbol->source_file && name[-1] != '/' && name[-1] != '\\')
    name--;

  g_autofree char *heading = g_strdup_printf ("; %s:%u  %s", name, symbol->line, text + strspn (text, " \t"));

  g_array_append_vals (page->lines, &(GbListingLine){ g_string_chunk_insert (page->texts, heading) }, 1);
}

GbListingPage *
gb_listing_make_code_page (const GbListing *listing)
{
  const GbCodeCosts *costs = listing->costs;
  GbListingPage *page = new_page (NULL);
  const GbSymbol *before = NULL;
  g_auto (GbIdMap) targets = { 0 };
  g_auto (GbIdMap) lines = { 0 }; /* by the offset of each byte */

  for (guint i = 0; i < listing->instructions->len; i++)
    *gb_id_map_slot (&targets, g_array_index (listing->instructions, GbInstruction, i).jump) = TRUE;
  for (guint i = 0; i < listing->instructions->len; i++)
    {
      const GbInstruction *instruction = &g_array_index (listing->instructions, GbInstruction, i);
      const GbSymbol *symbol = gb_listing_find_symbol (listing, instruction->offset);
      g_autofree char *text =
        g_strdup_printf ("%s %6x  %s%s", gb_id_map_get (&targets, instruction->offset) ? "→" : " ",
                         instruction->offset, instruction->text,
                         instruction->jump == GB_NULL              ? ""
                         : instruction->jump > instruction->offset ? " ↓"
                                                                   : " ↑");

      if (symbol != NULL && symbol->source_file != NULL &&
          (before == NULL || symbol->line != before->line || symbol->source_file != before->source_file))
        add_heading (listing, page, before = symbol);
      g_array_append_vals (page->lines,
                           &(GbListingLine){ g_string_chunk_insert (page->texts, text),
                                             symbol != NULL ? symbol->line : 0, .instruction = instruction,
                                             .has_code = TRUE },
                           1);
      for (guint32 byte = 0; byte < instruction->size; byte++)
        *gb_id_map_slot (&lines, (guint64) instruction->offset + byte) = page->lines->len;
    }
  for (guint i = 0; i < costs->passages->len; i++)
    {
      const GbCodePassage *passage = &g_array_index (costs->passages, GbCodePassage, i);
      g_auto (GbIdMap) counted = { 0 };

      for (guint32 at = passage->first_site; at < passage->first_site + passage->n_sites; at++)
        {
          const GbCodeSite *site = &g_array_index (costs->sites, GbCodeSite, at);
          const guint32 line = gb_id_map_get (&lines, site->offset);

          if (line == 0)
            continue;
          get_line (page, line - 1)->self += site->is_self ? passage->amount : 0;
          get_line (page, line - 1)->inclusive +=
            (*gb_id_map_slot (&counted, line))++ == 0 ? passage->amount : 0;
        }
    }
  find_hottest (page);
  return page;
}
