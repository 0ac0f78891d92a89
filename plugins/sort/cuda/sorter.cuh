/* Picks one block, the sample sort, one grid or the routes of route.cuh by the number of keys, and
 * queues the kernels. */
#ifndef SORT_CUDA_SORTER_CUH
#define SORT_CUDA_SORTER_CUH

#include "bin_sort.cuh"
#include "block_sort.cuh"
#include "choose_route.cuh"
#include "entries.cuh"
#include "finish.cuh"
#include "grid_sort.cuh"
#include "histogram.cuh"
#include "onesweep.cuh"
#include "sample_sort/grid.cuh"
#include "sample_sort/kernel.cuh"
#include "scratch.cuh"

/* For 32-bit keys, one block beats the sample sort up to about here. */
constexpr uint32_t MOST_KEYS_FOR_ONE_BLOCK = 1024;
/* A bucket of the grid's must fit in a tile, though their sizes vary. */
constexpr uint32_t MOST_FULL_TILES = RADIX / 16 * 15;
/* One block ranks about so many keys in the time of a grid pass's barriers and census. */
constexpr uint32_t KEYS_WORTH_A_GRID_PASS = 6144;
constexpr uint32_t MOST_HISTOGRAM_BYTES = 64 << 10;
/* A third copy of the data can save a pass. For larger inputs, the memory matters more. */
constexpr size_t MOST_BYTES_FOR_THIRD_COPY = 1 << 30;

template <typename Key, bool PAIRS, typename Scale>
class Sorter
{
    static constexpr uint32_t ITEM_BYTES = sizeof(Key) + (PAIRS ? sizeof(uint32_t) : 0);
    using BlockShape = Shape<Key, PAIRS, 256, MOST_KEYS_FOR_ONE_BLOCK / 256 * ITEM_BYTES, 1>;
    /* Only fit_to_device() uses this. The sample sort's blocks may be smaller. */
    struct SampleSortShape {
        enum : uint32_t {
            THREADS = MOST_BLOCK_THREADS,
            BLOCKS_PER_SM = 1,
            GRAIN = THREADS / 4,
            MOST_KEYS = BUCKET_ROWS * THREADS
        };
    };
    using GridShape = Shape<Key, PAIRS, 512, 256, 1>;
    /* Few threads with many registers: the larger a tile, the longer the runs that it writes. */
    using PlainSweepShape = Shape<Key, PAIRS, 512, ITEM_BYTES == 4 ? 336 : 352, 1>;
    /* A scale takes more arithmetic. With two blocks, one computes while the other waits. */
    using ScaledSweepShape =
        std::conditional_t<ITEM_BYTES == 4, Shape<Key, PAIRS, 256, 336, 2>, PlainSweepShape>;
    /* Any larger, and two blocks would leave too little L1 cache for the loads in flight. */
    static constexpr uint32_t FINISH_ROWS = PAIRS ? 12 : ITEM_BYTES == 4 ? 28 : 16;
    using FinishShape = Shape<Key, PAIRS, 512, FINISH_ROWS * ITEM_BYTES, 2>;

  public:
    static size_t scratch_bytes(uint32_t count)
    {
        Scratch for_routes;
        lay_out(for_routes, count);
        Scratch for_sample_sort;
        if (count <= MOST_SAMPLE_SORTED_KEYS)
            lay_out_sample_job<Key, PAIRS>(for_sample_sort, count);
        return std::max(
            {for_routes.used, for_sample_sort.used, PLACES<Key> * RADIX * sizeof(TileCounts)});
    }

    static Limits find_limits()
    {
        Limits limits = {};
        limits.scaled_sweep = fit_to_device<ScaledSweepShape>(onesweep<ScaledSweepShape, Scale>);
        limits.plain_sweep =
            fit_to_device<PlainSweepShape>(onesweep<PlainSweepShape, WholeKey<Key>>);
        limits.finish = fit_to_device<FinishShape>(finish_buckets<FinishShape>, finish_bytes);
        if (device_attribute(cudaDevAttrCooperativeLaunch)) {
            limits.sample_sort = fit_to_device<SampleSortShape>(sample_sort<Key, PAIRS>,
                                                                BucketSorter<Key, PAIRS>::bytes);
            limits.grid_sort = fit_to_device<GridShape>(grid_sort<GridShape>);
        }
        limits.grid_sort.blocks = std::min(limits.grid_sort.blocks, RADIX);
        limits.grid_binned_keys = limits.grid_sort.tile_keys;
        while (Bins<GridShape>::bytes(limits.grid_binned_keys) >
               Stage<GridShape>::bytes(limits.grid_sort.tile_keys))
            limits.grid_binned_keys -= GridShape::THREADS;
        limits.processors = device_attribute(cudaDevAttrMultiProcessorCount);
        limits.cache_bytes = device_attribute(cudaDevAttrL2CacheSize);

        limits.histogram_bytes = MOST_HISTOGRAM_BYTES;
        if (device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) <
            MOST_HISTOGRAM_BYTES + attributes_of(histogram<Key, WholeKey<Key>>).sharedSizeBytes)
            limits.histogram_bytes /= 2;
        grant_shared_memory(histogram<Key, Scale>, limits.histogram_bytes);
        grant_shared_memory(histogram<Key, WholeKey<Key>>, limits.histogram_bytes);

        /* The code counts, not the GPU, which may be running what was built for an older one. */
        const bool overlaps =
            attributes_of(histogram<Key, Scale>).ptxVersion >= FIRST_ARCH_TO_OVERLAP;
        limits.chained = overlaps ? Start::EARLY : Start::IN_TURN;
        return limits;
    }

    static void sort(be_call *call, Encoding encoding)
    {
        const Sorter sorter(call, encoding);
        const Fit &grid = sorter.limits.grid_sort, &sampled = sorter.limits.sample_sort;
        if (sorter.count <= MOST_KEYS_FOR_ONE_BLOCK)
            sorter.queue_block_sort();
        else if (const auto fitted =
                     sample_grid_for(sorter.count, sampled.blocks, sampled.tile_keys))
            sorter.queue_sample_sort(*fitted);
        else if (sorter.count <= std::min(grid.blocks, MOST_FULL_TILES) * grid.tile_keys)
            sorter.queue_grid_sort();
        else
            sorter.queue_routes();
    }

  private:
    const Limits &limits;
    cudaStream_t stream;
    void *device_scratch;
    Items<Key> items;
    uint32_t count;
    Encoding encoding;

    Sorter(be_call *call, Encoding key_encoding)
        : limits(*static_cast<const Limits *>(call->state)),
          stream(static_cast<cudaStream_t>(call->stream)),
          device_scratch(call->device_scratch), items{static_cast<Key *>(call->data[SORT_KEYS]),
                                                      PAIRS ? static_cast<uint32_t *>(
                                                                  call->data[SORT_VALUES])
                                                            : nullptr},
          count(static_cast<uint32_t>(call->size)), encoding(key_encoding)
    {
    }

    template <typename S>
    Launch on_tiles(Start start, uint32_t blocks, uint32_t tile_keys) const
    {
        return {stream, start, blocks, S::THREADS, Stage<S>::bytes(tile_keys)};
    }

    void queue_block_sort() const
    {
        on_tiles<BlockShape>(Start::IN_TURN, 1, MOST_KEYS_FOR_ONE_BLOCK)(block_sort<BlockShape>,
                                                                         items, count, encoding);
    }

    void queue_sample_sort(SampleGrid grid) const
    {
        Launch{stream, Start::TOGETHER, grid.blocks, grid.threads,
               BucketSorter<Key, PAIRS>::bytes(grid.slots)}(
            sample_sort<Key, PAIRS>,
            sample_job_for<Key, PAIRS>(items, count, encoding, grid, {device_scratch}));
    }

    void queue_grid_sort() const
    {
        const Fit &fit = limits.grid_sort;
        const uint32_t tile_keys = tile_keys_for<GridShape>(count, fit.blocks);
        const uint32_t most_bucket_keys =
            std::min(tile_keys + KEYS_WORTH_A_GRID_PASS, fit.tile_keys);
        on_tiles<GridShape>(Start::TOGETHER, fit.blocks, fit.tile_keys)(
            grid_sort<GridShape>, items, count, encoding, static_cast<TileCounts *>(device_scratch),
            parts_of(count, tile_keys), tile_keys, most_bucket_keys, limits.grid_binned_keys);
    }

    static size_t finish_bytes(uint32_t tile_keys)
    {
        return std::max(Stage<FinishShape>::bytes(tile_keys), Bins<FinishShape>::bytes(tile_keys));
    }

    /* Short enough that a stretch and the bucket at its mark often fit in one tile. */
    static uint32_t stretch_keys_for(uint32_t tile_keys)
    {
        return tile_keys - tile_keys / 8;
    }

    struct Layout {
        Sweep<Key> sweep;
        Stretches stretches;
        Scale *scale;
        WholeKey<Key> *whole_key;
    };

    /* It allows for the smallest tiles, since a dry run may have no GPU to ask. */
    static Layout lay_out(Scratch &scratch, uint32_t count)
    {
        Layout layout = {};
        const auto take_items = [&](uint32_t length) {
            return Items<Key>{scratch.take<Key>(length),
                              scratch.take<uint32_t>(PAIRS ? length : 0)};
        };
        /* The values directly follow the keys, which interleaved_from() relies on. */
        layout.sweep.items[1] = take_items(count);
        layout.sweep.items[2] =
            take_items(size_t(count) * ITEM_BYTES <= MOST_BYTES_FOR_THIRD_COPY ? count : 0);
        for (uint32_t *&board : layout.sweep.boards)
            board = scratch.take<uint32_t>(parts_of(count, ScaledSweepShape::GRAIN) * RADIX);
        layout.sweep.progress = scratch.take<Progress>(1);
        layout.stretches.marked =
            scratch.take<Bounds>(parts_of(count, stretch_keys_for(FinishShape::GRAIN)) + 1);
        layout.scale = scratch.take<Scale>(1);
        layout.whole_key = scratch.take<WholeKey<Key>>(1);
        return layout;
    }

    template <typename S, typename AnyScale>
    void queue_passes(Sweep<Key> sweep, Route route, const AnyScale *scale, Fit fit) const
    {
        sweep.tiling = Tiling::of<S>(count, fit.blocks, fit.tile_keys);
        constexpr uint32_t COPY_BYTES = HISTOGRAM_COUNTERS<AnyScale> * sizeof(uint32_t);
        Launch{stream, limits.chained, limits.processors, HISTOGRAM_THREADS,
               limits.histogram_bytes}(histogram<Key, AnyScale>, sweep, route, scale,
                                       limits.histogram_bytes / COPY_BYTES);
        on_tiles<S>(limits.chained, std::min(sweep.tiling.tiles, fit.blocks),
                    sweep.tiling.most_keys())(onesweep<S, AnyScale>, sweep, route, scale);
    }

    void queue_finish(const Sweep<Key> &sweep, const Scale *scale, Stretches stretches) const
    {
        const Fit &fit = limits.finish;
        /* Evenly many stretches for each block. */
        const uint32_t rounds = parts_of(count, fit.blocks * stretch_keys_for(fit.tile_keys));
        stretches.keys =
            std::max(parts_of(count, rounds * fit.blocks), stretch_keys_for(FinishShape::GRAIN));
        stretches.count = parts_of(count, stretches.keys);
        Launch{stream, limits.chained, parts_of(2 * (stretches.count + 1), SEARCH_THREADS),
               SEARCH_THREADS, 0}(find_marked_buckets<Key, Scale>, sweep, scale, stretches);
        Launch{stream, limits.chained, fit.blocks, FinishShape::THREADS,
               finish_bytes(fit.tile_keys)}(finish_buckets<FinishShape>, sweep, stretches,
                                            fit.tile_keys);
    }

    /* While 32-bit keys stay mostly in the cache, two more passes cost less than the shortcut's
     * sample and finish. Passes over pairs are the dearer, so for them that ends sooner. */
    bool full_route_is_cheap() const
    {
        const size_t room = limits.cache_bytes / 4 * (PAIRS ? 2 : 3);
        return sizeof(Key) == sizeof(uint32_t) && size_t(count) * ITEM_BYTES <= room;
    }

    void queue_routes() const
    {
        Scratch scratch = {device_scratch};
        auto [sweep, stretches, scale, whole_key] = lay_out(scratch, count);
        sweep.items[0] = items;
        sweep.count = count;
        sweep.encoding = encoding;

        /* Fewer keys than a sample come here only on a GPU that has no cooperative launch. */
        if (count < SAMPLES || full_route_is_cheap()) {
            Launch{stream, Start::IN_TURN, 1, RADIX, 0}(choose_full_route, sweep.progress);
        } else {
            Launch{stream, Start::IN_TURN, 1, SAMPLE_THREADS, 0}(choose_route<Key, Scale>, sweep,
                                                                 scale, limits.finish.tile_keys);
            queue_passes<ScaledSweepShape>(sweep, Route::SCALED, scale, limits.scaled_sweep);
            if (HAS_TOP_DIGITS_ROUTE<Key>)
                queue_passes<PlainSweepShape>(sweep, Route::TOP_DIGITS, whole_key,
                                              limits.plain_sweep);
            queue_finish(sweep, scale, stretches);
        }
        queue_passes<PlainSweepShape>(sweep, Route::FULL, whole_key, limits.plain_sweep);
    }
};

template <typename Sorter>
constexpr Entries ENTRIES = {Sorter::scratch_bytes, Sorter::find_limits, Sorter::sort};

template <typename Key, typename Scale>
Entries entries_for(bool pairs)
{
    return pairs ? ENTRIES<Sorter<Key, true, Scale>> : ENTRIES<Sorter<Key, false, Scale>>;
}

#endif
