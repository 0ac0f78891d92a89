/* Fast copies between a GPU and ordinary memory, such as what malloc or std::vector gives.
 *
 * A GPU can reach only host memory that is pinned, which means locked in place. So cudaMemcpy first
 * copies ordinary memory into a pinned buffer of its own. It does that with one thread, which is
 * several times slower than PCIe. This copier does the same with your OpenMP threads:
 *
 *     be_copier copier;
 *     copier.open();                                       // once, since pinning is slow
 *
 *     copier.upload(on_gpu, keys.data(), bytes, stream);
 *     sort<<<blocks, threads, 0, stream>>>(on_gpu);
 *     copier.download(keys.data(), on_gpu, bytes, stream); // the keys are back when this returns
 *
 * Each call returns a cudaError_t. The file needs only C++17, the CUDA runtime and OpenMP:
 *
 *     nvcc -std=c++17 -O2 -arch=native -Xcompiler=-fopenmp program.cu
 *
 * How it works. The buffers are cut into pieces, which pass through a ring of pinned slots. The
 * threads copy between your memory and the slots. Meanwhile a kernel copies between other slots and
 * the GPU's memory. A flag beside each slot says whose turn it is:
 *
 *     CPU_TURN   a thread fills the slot (upload) or empties it (download), and sets CPU_DONE
 *     CPU_DONE   the calling thread collects a run of such slots, sets GPU_TURN, launches a kernel
 *     GPU_TURN   the kernel empties the slot (upload) or fills it (download), and sets CPU_TURN
 *
 * A kernel is used in place of cudaMemcpyAsync because it starts sooner, and because it can report
 * each piece as it arrives. It never waits for the CPU, so it is safe under a debugger or profiler
 * that runs one kernel at a time. Only the calling thread calls CUDA, so the threads never queue
 * for the driver's lock.
 */
#ifndef BREAKEVEN_COPIER_CUH
#define BREAKEVEN_COPIER_CUH

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <cuda_runtime.h>
#include <new>
#include <omp.h>
#include <thread>

/* One buffer to copy. It may have any address and any length. If the length is 0, the addresses are
 * not used. */
struct be_copy {
    void *to;
    const void *from;
    size_t bytes;
};

namespace be_copier_detail
{
struct slot_flag;

/* Each direction has its own ring, so a download never waits for an upload's slots. */
struct ring {
    char *data;
    slot_flag *flags;
    size_t slots;
};
} // namespace be_copier_detail

/* A copier serves one thread at a time, and the device that was current when it was opened. It
 * keeps nothing about your buffers between calls. Once a copy has failed, every later one returns
 * the same error, until the copier is opened again. */
class be_copier
{
  public:
    static constexpr size_t MIN_PINNED_BYTES = size_t{1} << 20;
    static constexpr size_t DEFAULT_PINNED_BYTES = size_t{32} << 20;
    static constexpr size_t MAX_PINNED_BYTES = size_t{64} << 20;

    be_copier() = default;
    be_copier(const be_copier &) = delete;
    be_copier &operator=(const be_copier &) = delete;
    ~be_copier();

    /* Allocates this much pinned memory, which is all that the copier ever holds. */
    cudaError_t open(size_t pinned_bytes = DEFAULT_PINNED_BYTES);

    /* Waits for the device, and frees the pinned memory. The destructor calls this. */
    cudaError_t close();

    /* Queues copies from ordinary memory to the GPU. On return you may change or free the sources,
     * and work that you queue on the stream will see the data. */
    cudaError_t upload(const be_copy *copies, size_t count, cudaStream_t stream);
    cudaError_t upload(void *to, const void *from, size_t bytes, cudaStream_t stream);

    /* Copies from the GPU, after the work that is already on the stream. On return the data is in
     * your memory. The destinations must not overlap. */
    cudaError_t download(const be_copy *copies, size_t count, cudaStream_t stream);
    cudaError_t download(void *to, const void *from, size_t bytes, cudaStream_t stream);

    /* An upload and a download at once, for a pipeline that keeps both directions of the link busy.
     * They need different streams, and must not touch each other's memory. */
    cudaError_t exchange(const be_copy &up, cudaStream_t up_stream, const be_copy &down,
                         cudaStream_t down_stream);

  private:
    void *pinned_ = nullptr;
    be_copier_detail::ring uploads_{};
    be_copier_detail::ring downloads_{};
    cudaError_t status_ = cudaErrorInitializationError; /* not open */
};

/* ---- The rest is not part of the interface ------------------------------------------------ */

namespace be_copier_detail
{

constexpr size_t KIB = 1024;

/* A thread copies a piece in a few microseconds. That is long enough to hide the cost of its flag,
 * and short enough that a buffer of half a megabyte has a piece for each of 16 threads. */
constexpr size_t PIECE = 32 * KIB;

/* The driver sends a small upload inside its command to the GPU, which no kernel can beat. */
constexpr size_t DRIVER_UPLOADS_TO = 32 * KIB;

/* One thread copies less than this in the time that it takes to wake the others from sleep. */
constexpr size_t THREADS_FROM = 256 * KIB;

/* A lone thread beats the driver only by starting sooner. That gain is lost at about the size of a
 * core's own cache, and from there on the driver's copy is as fast or faster. */
constexpr size_t LONE_THREAD_TO = 2048 * KIB;

/* This many threads copy faster than any PCIe link. More would only compete for the flags. */
constexpr int MAX_THREADS = 16;

/* A launch takes as long as sending about 200 KiB over a fast link, so it should carry more. */
constexpr size_t MIN_BATCH = 256 * KIB / PIECE;

/* A block moves one piece at a time. An upload needs many, since each read waits for its answer to
 * cross the link. A download needs few, or its pieces would all arrive together at the end. */
constexpr unsigned UPLOAD_BLOCKS = 64, DOWNLOAD_BLOCKS = 16, BLOCK_THREADS = 1024;

enum direction { UPLOAD, DOWNLOAD };
enum turn : uint32_t { CPU_TURN, CPU_DONE, GPU_TURN };

/* Values that different threads write lie in different cache lines. */
constexpr size_t CACHE_LINE = 64;

struct alignas(CACHE_LINE) slot_flag {
    std::atomic<turn> value;
};

/* The bytes from `begin` up to `end`. */
struct range {
    size_t begin, end;
};

/* A buffer as it is cut into pieces. Offsets count from the aligned GPU address at or before its
 * start, so that the kernel can move aligned words. For example, 100 bytes at GPU address 0x1005
 * have a `device` of 0x1000, and a `used` of 5 to 105. */
struct cut_buffer {
    char *device;
    range used;
    size_t first_piece, end_piece; /* pieces are numbered through all the buffers of a call */

    /* The offset at which a piece starts. Data that a parallel loop has just written lies in the
     * cores' caches, a stripe in each. Taken in order, it would have all threads wait for one core.
     * So the pieces take turns among the stripes: with 2 stripes, 7 pieces go 0 3 1 4 2 5 6. */
    __host__ __device__ size_t start_of(size_t piece) const
    {
        constexpr size_t STRIPES = MAX_THREADS;
        const size_t per_stripe = (end_piece - first_piece) / STRIPES;
        const size_t i = piece - first_piece;
        return (i < STRIPES * per_stripe ? i % STRIPES * per_stripe + i / STRIPES : i) * PIECE;
    }

    /* The part of a piece that holds data: all of it, except at the buffer's two ends. */
    __host__ __device__ range part_of(size_t piece) const
    {
        const size_t left = used.end - start_of(piece);
        return {piece == first_piece ? used.begin : 0, left < PIECE ? left : PIECE};
    }
};

template <direction WAY>
cut_buffer cut(const be_copy &copy, size_t first_piece)
{
    constexpr size_t GPU_CACHE_LINE = 128;
    char *const device =
        static_cast<char *>(WAY == UPLOAD ? copy.to : const_cast<void *>(copy.from));
    if (copy.bytes == 0)
        return {device, {0, 0}, first_piece, first_piece};
    const size_t begin = reinterpret_cast<uintptr_t>(device) % GPU_CACHE_LINE;
    const size_t end = begin + copy.bytes;
    return {device - begin, {begin, end}, first_piece, first_piece + (end + PIECE - 1) / PIECE};
}

/* Moves the pieces from `first` up to `end` between their slots and the GPU's memory. */
template <direction WAY>
__global__ void __launch_bounds__(BLOCK_THREADS)
    move_pieces(const cut_buffer buffer, const ring via, const size_t first, const size_t end)
{
    constexpr size_t WORD = sizeof(uint4);
    for (size_t piece = first + blockIdx.x; piece < end; piece += gridDim.x) {
        const size_t slot = piece % via.slots;
        char *const in_slot = via.data + slot * PIECE;
        char *const on_device = buffer.device + buffer.start_of(piece);
        char *const to = WAY == UPLOAD ? on_device : in_slot;
        const char *const from = WAY == UPLOAD ? in_slot : on_device;
        const range part = buffer.part_of(piece);

        for (size_t at = threadIdx.x * WORD; at < part.end; at += BLOCK_THREADS * WORD)
            if (at >= part.begin && at + WORD <= part.end)
                *reinterpret_cast<uint4 *>(to + at) = *reinterpret_cast<const uint4 *>(from + at);

        /* At each end, less than a word is left. The first threads take a byte each. */
        if (threadIdx.x < 2 * WORD) {
            const size_t edge = threadIdx.x < WORD ? part.begin : part.end;
            const size_t at = edge / WORD * WORD + threadIdx.x % WORD;
            if (edge % WORD != 0 && at >= part.begin && at < part.end)
                to[at] = from[at];
        }

        __syncthreads();
        if (threadIdx.x == 0) {
            if (WAY == DOWNLOAD)
                __threadfence_system(); /* the CPU must see the data before it sees the flag */
            *reinterpret_cast<volatile turn *>(&via.flags[slot]) = CPU_TURN;
        }
    }
}

inline bool is_lone_thread()
{
    return omp_get_max_threads() == 1 || omp_in_parallel();
}

/* Finds the buffer that a piece belongs to. It only moves forwards. */
template <direction WAY>
struct cursor {
    const be_copy *copy;
    cut_buffer buffer;

    explicit cursor(const be_copy *copies) : copy(copies), buffer(cut<WAY>(*copies, 0))
    {
    }

    void seek(size_t piece)
    {
        assert(piece >= buffer.first_piece);
        while (piece >= buffer.end_piece)
            buffer = cut<WAY>(*++copy, buffer.end_piece);
    }
};

/* One call of upload or download, with at least one buffer. */
template <direction WAY>
class transfer // NOLINT(clang-analyzer-optin.performance.Padding): it keeps cache lines apart
{
  public:
    transfer(const be_copy *copies, size_t count, const ring &via, cudaStream_t stream)
        : copies_(copies), count_(count), via_(via), stream_(stream), launch_cursor_(copies)
    {
        for (size_t i = 0; i < count; i++) {
            pieces_ = cut<WAY>(copies[i], pieces_).end_piece;
            bytes_ += copies[i].bytes;
        }
    }

    cudaError_t run()
    {
        const cudaError_t error = start();
        return error != cudaSuccess ? error : finish();
    }

    /* A download's first kernel can run from here on, while the threads do something else. */
    cudaError_t start()
    {
        /* A graph would replay the kernels without the threads that serve them. */
        cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
        if (const cudaError_t error = cudaStreamIsCapturing(stream_, &capture))
            return error;
        if (capture != cudaStreamCaptureStatusNone)
            return cudaErrorStreamCaptureUnsupported;
        if (!suits_driver())
            launch_batch();
        return error_;
    }

    cudaError_t finish()
    {
        if (suits_driver())
            return copy_by_driver();
        if (bytes_ < THREADS_FROM || is_lone_thread()) {
            work(0, 1);
        } else {
            /* The whole team starts, since OpenMP is slow to change its size between regions. */
#pragma omp parallel
            if (omp_get_thread_num() < MAX_THREADS)
                work(omp_get_thread_num(), std::min(omp_get_num_threads(), MAX_THREADS));
        }
        return error_;
    }

  private:
    bool suits_driver() const
    {
        const size_t average = bytes_ / count_;
        return (WAY == UPLOAD && average <= DRIVER_UPLOADS_TO) ||
               (average > LONE_THREAD_TO && is_lone_thread());
    }

    cudaError_t copy_by_driver() const
    {
        const cudaMemcpyKind kind = WAY == UPLOAD ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
        cudaError_t status = cudaSuccess;
        for (const be_copy *copy = copies_; copy < copies_ + count_ && status == cudaSuccess;
             copy++)
            if (copy->bytes > 0)
                status = cudaMemcpyAsync(copy->to, copy->from, copy->bytes, kind, stream_);
        return WAY == DOWNLOAD && status == cudaSuccess ? cudaStreamSynchronize(stream_) : status;
    }

    std::atomic<turn> &flag_of(size_t piece) const
    {
        return via_.flags[piece % via_.slots].value;
    }

    /* Of n threads, each takes every n-th piece, so with 16 threads each stays in one stripe. A
     * thread waits for its piece's turn, and copies it. The calling thread also launches the
     * kernels, so it stays until the last one is launched. */
    void work(int thread, int threads)
    {
        const bool is_caller = thread == 0;
        cursor<WAY> place(copies_);
        for (size_t piece = thread; piece < pieces_; piece += threads) {
            while (!is_cpu_turn(piece))
                if (!wait(is_caller))
                    return;
            place.seek(piece);
            copy_piece(place, piece);
            flag_of(piece).store(CPU_DONE, std::memory_order_release);
            if (is_caller)
                launch_batch();
        }
        while (is_caller && launched_ < pieces_)
            if (!wait(is_caller))
                return;
    }

    /* The flag might still refer to an earlier piece in the same slot. So an upload also waits for
     * the launch of that earlier piece's kernel, and a download for the launch of its own. */
    bool is_cpu_turn(size_t piece) const
    {
        const size_t lead = WAY == UPLOAD ? via_.slots : 0;
        return piece < launched_ + lead &&
               flag_of(piece).load(std::memory_order_acquire) == CPU_TURN;
    }

    void copy_piece(const cursor<WAY> &place, size_t piece) const
    {
        const range part = place.buffer.part_of(piece);
        const size_t offset = place.buffer.start_of(piece) + part.begin - place.buffer.used.begin;
        char *const in_slot = via_.data + piece % via_.slots * PIECE + part.begin;
        const size_t bytes = part.end - part.begin;
        if (WAY == UPLOAD)
            memcpy(in_slot, static_cast<const char *>(place.copy->from) + offset, bytes);
        else
            memcpy(static_cast<char *>(place.copy->to) + offset, in_slot, bytes);
    }

    /* One step of waiting. Returns false if the transfer has failed. */
    bool wait(bool is_caller)
    {
        /* After a kernel has crashed, no flag will change. Asking CUDA is slow, so do it rarely. */
        constexpr size_t WAITS_PER_QUERY = 1024;
        if (is_caller) {
            launch_batch();
            if (++waits_ % WAITS_PER_QUERY == 0) {
                const cudaError_t status = cudaStreamQuery(stream_);
                if (status != cudaSuccess && status != cudaErrorNotReady)
                    error_ = status;
            }
        }
        std::this_thread::yield();
        return error_ == cudaSuccess;
    }

    /* Gives the GPU the next run of slots that the CPU is done with, if that run is long enough.
     * The first batches are small, so that the link starts early. Then they grow, to save launches,
     * up to a quarter of the ring, so that the threads always have other slots to work on. */
    void launch_batch()
    {
        const size_t first = launched_;
        const size_t limit = std::min(pieces_, first + via_.slots);
        while (ready_ < limit && flag_of(ready_).load(std::memory_order_acquire) == CPU_DONE)
            ready_++;
        const size_t enough = std::min(std::max(first, MIN_BATCH), via_.slots / 4);
        if (ready_ == first || (ready_ < limit && ready_ - first < enough))
            return;

        for (size_t piece = first; piece < ready_; piece++)
            flag_of(piece).store(GPU_TURN, std::memory_order_relaxed);
        launched_ = ready_;
        for (size_t piece = first; piece < ready_ && error_ == cudaSuccess;) {
            launch_cursor_.seek(piece);
            const size_t end = std::min(ready_, launch_cursor_.buffer.end_piece);
            const size_t blocks = WAY == UPLOAD ? UPLOAD_BLOCKS : DOWNLOAD_BLOCKS;
            cudaLaunchConfig_t launch{};
            launch.gridDim = static_cast<unsigned>(std::min(end - piece, blocks));
            launch.blockDim = BLOCK_THREADS;
            launch.stream = stream_;
            if (const cudaError_t error = cudaLaunchKernelEx(
                    &launch, move_pieces<WAY>, launch_cursor_.buffer, via_, piece, end))
                error_ = error;
            piece = end;
        }
    }

    const be_copy *const copies_;
    const size_t count_;
    const ring via_;
    cudaStream_t stream_;
    size_t pieces_ = 0;
    size_t bytes_ = 0;
    std::atomic<cudaError_t> error_{cudaSuccess};

    alignas(CACHE_LINE) std::atomic<size_t> launched_{0}; /* pieces given to the GPU */

    /* These belong to the calling thread. */
    alignas(CACHE_LINE) size_t ready_ = 0; /* pieces given to the GPU, or ready for it */
    size_t waits_ = 0;
    cursor<WAY> launch_cursor_;
};

inline ring make_ring(char *memory, size_t bytes, turn first_turn)
{
    const size_t slots = bytes / (PIECE + sizeof(slot_flag));
    auto *const flags = reinterpret_cast<slot_flag *>(memory + slots * PIECE);
    for (size_t i = 0; i < slots; i++)
        new (&flags[i]) slot_flag{first_turn};
    return {memory, flags, slots};
}

} // namespace be_copier_detail

inline be_copier::~be_copier()
{
    close();
}

inline cudaError_t be_copier::open(size_t pinned_bytes)
{
    using namespace be_copier_detail;
    if (pinned_bytes < MIN_PINNED_BYTES || pinned_bytes > MAX_PINNED_BYTES)
        return cudaErrorInvalidValue;
    if (const cudaError_t error = close())
        return error;

    /* This loads the kernels now, and fails if the program has no code for this GPU. */
    cudaFuncAttributes attributes;
    if (const cudaError_t error = cudaFuncGetAttributes(&attributes, move_pieces<UPLOAD>))
        return error;
    if (const cudaError_t error = cudaFuncGetAttributes(&attributes, move_pieces<DOWNLOAD>))
        return error;

    /* In a 64-bit program, pinned memory has the same address on the CPU and on the GPU. */
    if (const cudaError_t error = cudaHostAlloc(&pinned_, pinned_bytes, cudaHostAllocMapped))
        return error;
    const size_t half = pinned_bytes / 2 / PIECE * PIECE;
    uploads_ = make_ring(static_cast<char *>(pinned_), half, CPU_TURN);
    downloads_ = make_ring(static_cast<char *>(pinned_) + half, half, CPU_DONE);
    status_ = cudaSuccess;
    return status_;
}

inline cudaError_t be_copier::close()
{
    if (!pinned_)
        return cudaSuccess;
    const cudaError_t waited = cudaDeviceSynchronize(); /* an upload may still read its slots */
    const cudaError_t freed = cudaFreeHost(pinned_);
    pinned_ = nullptr;
    status_ = cudaErrorInitializationError;
    return waited != cudaSuccess ? waited : freed;
}

inline cudaError_t be_copier::upload(const be_copy *copies, size_t count, cudaStream_t stream)
{
    using namespace be_copier_detail;
    if (count > 0 && status_ == cudaSuccess)
        status_ = transfer<UPLOAD>(copies, count, uploads_, stream).run();
    return status_;
}

inline cudaError_t be_copier::download(const be_copy *copies, size_t count, cudaStream_t stream)
{
    using namespace be_copier_detail;
    if (count > 0 && status_ == cudaSuccess)
        status_ = transfer<DOWNLOAD>(copies, count, downloads_, stream).run();
    return status_;
}

inline cudaError_t be_copier::exchange(const be_copy &up, cudaStream_t up_stream,
                                       const be_copy &down, cudaStream_t down_stream)
{
    using namespace be_copier_detail;
    transfer<DOWNLOAD> coming(&down, 1, downloads_, down_stream);
    if (status_ == cudaSuccess)
        status_ = coming.start();
    if (upload(&up, 1, up_stream) == cudaSuccess)
        status_ = coming.finish();
    return status_;
}

inline cudaError_t be_copier::upload(void *to, const void *from, size_t bytes, cudaStream_t stream)
{
    const be_copy copy{to, from, bytes};
    return upload(&copy, 1, stream);
}

inline cudaError_t be_copier::download(void *to, const void *from, size_t bytes,
                                       cudaStream_t stream)
{
    const be_copy copy{to, from, bytes};
    return download(&copy, 1, stream);
}

#endif
