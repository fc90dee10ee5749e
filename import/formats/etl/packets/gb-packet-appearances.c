/* Packets with one identity keep their order, so the n-th seen at one place in the network stack is the n-th
 * at every other. One that the same place sees again, such as a retransmission, is therefore a new packet. */
#include "import/formats/etl/packets/gb-packet-appearances.h"

#include "import/formats/etl/packets/gb-packet-headers.h"
#include "model/base/gb-hash.h"
#include "model/base/gb-range.h"
#include "model/store/gb-chunk.h"

/* No packet takes longer to pass the stack. */
#define PASSAGE_NS (250 * GB_NS_PER_MS)
#define MAX_PLACES 256

typedef struct
{
  gint64 first_ns;
  gint64 id;
  gboolean began_as_drop;
  guint32 n_appearances;
} Passage;

typedef struct
{
  guint64 place;
  guint next; /* the first passage that it has not seen */
} Progress;

/* The recent packets with one identity. */
typedef struct
{
  guint64 identity;
  GArray *passages;
  GArray *progress;
} Twins;

struct GbAppearances
{
  GHashTable *twins; /* a set, by identity */
  gint64 swept_ns;
};

static void
free_twins (gpointer data)
{
  Twins *twins = data;

  g_array_unref (twins->passages);
  g_array_unref (twins->progress);
  g_free (twins);
}

GbAppearances *
gb_appearances_new (void)
{
  GbAppearances appearances = { g_hash_table_new_full (g_int64_hash, g_int64_equal, free_twins, NULL),
                                -GB_TIME_LIMIT };

  return g_memdup2 (&appearances, sizeof appearances);
}

void
gb_appearances_free (GbAppearances *appearances)
{
  g_hash_table_unref (appearances->twins);
  g_free (appearances);
}

static guint
skip_past_passages (const Twins *twins, guint first, gint64 time_ns)
{
  while (first < twins->passages->len &&
         time_ns - g_array_index (twins->passages, Passage, first).first_ns > PASSAGE_NS)
    first++;
  return first;
}

/* TRUE if nothing is left. */
static gboolean
forget_past_passages (gpointer key, gpointer value, gpointer time_ns)
{
  Twins *twins = key;
  const guint n_past = skip_past_passages (twins, 0, *(const gint64 *) time_ns);

  g_array_remove_range (twins->passages, 0, n_past);
  for (guint i = 0; i < twins->progress->len; i++)
    {
      Progress *progress = &g_array_index (twins->progress, Progress, i);

      progress->next -= MIN (progress->next, n_past);
    }
  return twins->passages->len == 0;
}

static Twins *
get_twins (GbAppearances *appearances, guint64 identity)
{
  Twins *twins = g_hash_table_lookup (appearances->twins, &identity);

  if (twins == NULL)
    {
      twins = g_new (Twins, 1);
      *twins = (Twins){ identity, g_array_new (FALSE, FALSE, sizeof (Passage)),
                        g_array_new (FALSE, FALSE, sizeof (Progress)) };
      g_hash_table_add (appearances->twins, twins);
    }
  return twins;
}

/* Past MAX_PLACES, further places share the last entry. */
static Progress *
get_progress (Twins *twins, const GbPacket *packet)
{
  const gint64 parts[] = { packet->direction, packet->edge, packet->drop_location };
  const guint64 place = gb_hash (parts, sizeof parts, packet->interface);
  guint i = 0;

  while (i < twins->progress->len && i + 1 < MAX_PLACES &&
         g_array_index (twins->progress, Progress, i).place != place)
    i++;
  if (i == twins->progress->len)
    g_array_append_vals (twins->progress, &(Progress){ place }, 1);
  return &g_array_index (twins->progress, Progress, i);
}

static gboolean
has_just_passed (const Twins *twins, gint64 time_ns)
{
  const guint count = twins->passages->len;

  return count > 0 && skip_past_passages (twins, count - 1, time_ns) < count &&
         !g_array_index (twins->passages, Passage, count - 1).began_as_drop;
}

void
gb_appearances_number (GbAppearances *appearances, GbPacket *packet, gint64 time_ns)
{
  if (time_ns - appearances->swept_ns > PASSAGE_NS)
    {
      g_hash_table_foreach_remove (appearances->twins, forget_past_passages, &time_ns);
      appearances->swept_ns = time_ns;
    }

  Twins *twins = get_twins (appearances, gb_packet_read_headers (packet).identity);
  Progress *progress = get_progress (twins, packet);
  const gboolean is_drop = packet->drop_reason != GB_NULL;

  progress->next = skip_past_passages (twins, progress->next, time_ns);
  /* One place may drop a packet many times: once for each socket that does not want it. */
  if (is_drop && progress->next == twins->passages->len && has_just_passed (twins, time_ns))
    progress->next--;
  if (progress->next == twins->passages->len)
    g_array_append_vals (twins->passages, &(Passage){ time_ns, packet->id, is_drop }, 1);

  Passage *passage = &g_array_index (twins->passages, Passage, progress->next++);

  packet->appearance = ++passage->n_appearances;
  packet->id = passage->id;
}
