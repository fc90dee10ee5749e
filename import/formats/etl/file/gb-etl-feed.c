#include "import/formats/etl/file/gb-etl-feed.h"

#include "model/base/gb-parallel.h"

#define BATCH_RECORDS MAX (GB_CHUNK_ROWS / 16, 2)
#define BATCH_BUFFERS 16
/* The worker goes on while a batch is free, so that a slow buffer does not hold up the trackers. */
#define N_BATCHES 8

typedef struct
{
  GbRecordBatch batch;
  GPtrArray *spent;
  GError *error;
} Load;

struct GbEtlFeed
{
  GbEtlRecording *recording;
  Load loads[N_BATCHES];
  Load *given;
  GAsyncQueue *empty; /* pushing the feed itself stops the worker */
  GAsyncQueue *full;
  GThread *worker; /* NULL if there is to be one thread */
};

static void
fill (GbEtlRecording *recording, Load *load)
{
  guint count = 0;

  g_ptr_array_set_size (load->spent, 0);
  gb_etl_recording_hand_over (recording, load->spent);
  for (guint n_added = 1; n_added > 0 && count < BATCH_RECORDS && load->spent->len < BATCH_BUFFERS;
       count += n_added)
    n_added =
      gb_etl_recording_next (recording, load->batch.records + count, BATCH_RECORDS - count, &load->error);
  load->batch.count = load->error == NULL ? count : 0;
  load->batch.progress = gb_etl_recording_get_progress (recording);
}

static gpointer
work (gpointer data)
{
  GbEtlFeed *feed = data;
  gboolean has_more = TRUE;

  gb_parallel_step_back ();

  for (gpointer next; has_more && (next = g_async_queue_pop (feed->empty)) != feed;)
    {
      Load *load = next;

      fill (feed->recording, load);
      has_more = load->batch.count > 0;
      g_async_queue_push (feed->full, load);
    }
  return NULL;
}

GbEtlFeed *
gb_etl_feed_new (GbEtlRecording *recording)
{
  GbEtlFeed *feed = g_new (GbEtlFeed, 1);

  gb_parallel_step_back ();

  *feed = (GbEtlFeed){ recording, .empty = g_async_queue_new (), .full = g_async_queue_new () };
  for (guint i = 0; i < N_BATCHES; i++)
    {
      feed->loads[i] = (Load){ { g_new (GbEtlRecordRef, BATCH_RECORDS) }, g_ptr_array_new () };
      g_async_queue_push (feed->empty, &feed->loads[i]);
    }
  if (gb_parallel_count_threads () > 1)
    feed->worker = g_thread_try_new ("merge", work, feed, NULL);
  return feed;
}

void
gb_etl_feed_free (GbEtlFeed *feed)
{
  g_async_queue_push_front (feed->empty, feed);
  g_clear_pointer (&feed->worker, g_thread_join);
  for (guint i = 0; i < N_BATCHES; i++)
    {
      g_free (feed->loads[i].batch.records);
      g_ptr_array_unref (feed->loads[i].spent);
      g_clear_error (&feed->loads[i].error);
    }
  g_async_queue_unref (feed->empty);
  g_async_queue_unref (feed->full);
  g_free (feed);
}

const GbRecordBatch *
gb_etl_feed_next (GbEtlFeed *feed, GError **error)
{
  if (feed->given != NULL)
    g_async_queue_push (feed->empty, feed->given);
  feed->given = g_async_queue_pop (feed->worker != NULL ? feed->full : feed->empty);
  if (feed->worker == NULL)
    fill (feed->recording, feed->given);
  if (feed->given->error != NULL)
    g_propagate_error (error, g_steal_pointer (&feed->given->error));
  return feed->given->batch.count > 0 ? &feed->given->batch : NULL;
}
