//! One operator call, from descriptors to results. The generated wrappers are written in its terms.

use std::ffi::c_void;
use std::{mem, ptr};

use openaclnn_sys as sys;

use crate::attributes::Attributes;
use crate::error::{Error, Result, check, created};
use crate::memory::{Access, Block, TrackedBlock};
use crate::operand::{Operand, Storage};
use crate::queue::{Queue, lock, with_private_queue};
use crate::runtime::{Context, runs_on_host_memory};
use crate::stream::Stream;
use crate::view::{Erased, View, ViewMut};

/// The second phase of any operator.
type Launch =
    unsafe extern "C" fn(*mut c_void, u64, *mut sys::aclOpExecutor, sys::aclrtStream) -> i32;

pub(crate) struct Call<'a> {
    stream: Option<&'a Stream>,
    pub attributes: Attributes,
    /// The descriptors that no list owns.
    tensors: Vec<*mut sys::aclTensor>,
    lists: Vec<*mut sys::aclTensorList>,
    device_operands: Vec<(&'a TrackedBlock, Access)>,
    /// Device copies of host operands. Borrows keep outputs apart from all else, so each operand
    /// can have a copy of its own.
    staged_inputs: Vec<Block>,
    staged_outputs: Vec<(&'a Operand<'a>, Block)>,
    context: Context,
}

impl<'a> Call<'a> {
    pub fn new(stream: Option<&'a Stream>) -> Result<Self> {
        Ok(Self {
            stream,
            attributes: Attributes::default(),
            tensors: Vec::new(),
            lists: Vec::new(),
            device_operands: Vec::new(),
            staged_inputs: Vec::new(),
            staged_outputs: Vec::new(),
            context: Context::enter()?,
        })
    }

    pub fn input(&mut self, view: &'a View<'_, Erased>) -> Result<*mut sys::aclTensor> {
        self.tensor(&view.operand, Access::Read)
    }

    pub fn output(&mut self, view: &'a mut ViewMut<'_, Erased>) -> Result<*mut sys::aclTensor> {
        self.tensor(&view.operand, Access::Write)
    }

    pub fn inputs(&mut self, views: &'a [View<'_, Erased>]) -> Result<*mut sys::aclTensorList> {
        self.list(views.iter().map(|view| &view.operand), Access::Read)
    }

    pub fn outputs(
        &mut self,
        views: &'a mut [ViewMut<'_, Erased>],
    ) -> Result<*mut sys::aclTensorList> {
        self.list(views.iter().map(|view| &view.operand), Access::Write)
    }

    /// Runs both phases. No host operand is in use when it returns.
    ///
    /// # Safety
    ///
    /// `plan` must be the first phase of the operator that `launch` runs, on descriptors from this
    /// call, and the operator must write to none but those of outputs.
    pub unsafe fn run(
        mut self,
        plan: impl FnOnce(*mut u64, *mut *mut sys::aclOpExecutor) -> i32,
        launch: Launch,
    ) -> Result<()> {
        let shared_queue = self.stream.map(Stream::queue);
        for (memory, access) in &self.device_operands {
            memory.wait_for(*access, shared_queue)?;
        }

        let (mut workspace_size, mut executor) = (0, Executor(ptr::null_mut()));
        check(plan(&mut workspace_size, &mut executor.0))?;
        let workspace = Block::new(workspace_size as usize, &self.context)?;
        let address = workspace.start().cast();
        let mut temporaries = mem::take(&mut self.staged_inputs);
        temporaries.extend((workspace_size > 0).then_some(workspace));

        let has_results_to_fetch = !self.staged_outputs.is_empty();
        let work = |queue: &mut Queue| {
            if has_results_to_fetch {
                // A failure of earlier work must not pass for one of this call, after it has run.
                queue.synchronize()?;
            }
            let launched = queue.submit(temporaries, |stream| {
                // SAFETY: device operands wait for the stream before they are freed, and the queue
                // keeps the copies of host operands. A launch on host memory has run on return.
                unsafe { launch(address, workspace_size, executor.release(), stream) }
            });
            if has_results_to_fetch {
                return launched.and(queue.synchronize());
            }
            launched
        };
        match shared_queue {
            None => with_private_queue(work)?,
            Some(queue) => {
                let result = work(&mut lock(queue));
                for (memory, access) in &self.device_operands {
                    memory.record(*access, queue);
                }
                result?;
            }
        }

        for (operand, block) in &self.staged_outputs {
            // SAFETY: the operand is that of a `&mut ViewMut`, and the block is its copy.
            unsafe { operand.download(block, &self.context) }?;
        }
        Ok(())
    }

    fn tensor(&mut self, operand: &'a Operand<'_>, access: Access) -> Result<*mut sys::aclTensor> {
        let shape = operand.shape();
        if shape.len() > sys::OPENACLNN_MAX_RANK as usize {
            let (rank, limit) = (shape.len(), sys::OPENACLNN_MAX_RANK);
            let message = format!("a tensor has rank {rank}, but at most {limit} can be described");
            return Err(Error::invalid(message));
        }
        let (storage, strides) = match operand.device {
            None if !runs_on_host_memory() => (self.stage(operand, access)?, ptr::null()),
            device => {
                self.device_operands.extend(device.zip(Some(access)));
                (operand.storage(), operand.strides().as_ptr())
            }
        };
        // SAFETY: the arrays are as long as stated, and are copied.
        let tensor = created(unsafe {
            sys::aclCreateTensor(
                shape.as_ptr(),
                shape.len() as u64,
                operand.data_type,
                strides,
                storage.offset,
                sys::ACL_FORMAT_ND,
                &storage.len,
                1,
                storage.start.cast(),
            )
        })?;
        self.tensors.push(tensor);
        Ok(tensor)
    }

    /// Outputs are uploaded too, since an operator may write only a part of one.
    fn stage(&mut self, operand: &'a Operand<'_>, access: Access) -> Result<Storage> {
        let block = operand.upload(&self.context)?;
        let storage = Storage {
            start: block.start(),
            len: operand.len(),
            offset: 0,
        };
        match access {
            Access::Read => self.staged_inputs.push(block),
            Access::Write => self.staged_outputs.push((operand, block)),
        }
        Ok(storage)
    }

    fn list(
        &mut self,
        operands: impl Iterator<Item = &'a Operand<'a>>,
        access: Access,
    ) -> Result<*mut sys::aclTensorList> {
        let first = self.tensors.len();
        for operand in operands {
            self.tensor(operand, access)?;
        }
        let members = &self.tensors[first..];
        let count = members.len() as u64;
        // SAFETY: the members are live, and each is listed once.
        let list = created(unsafe { sys::aclCreateTensorList(members.as_ptr().cast(), count) })?;
        self.tensors.truncate(first);
        self.lists.push(list);
        Ok(list)
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        // SAFETY: each descriptor is live and has one owner. Queued work does not need them.
        unsafe {
            for &tensor in &self.tensors {
                sys::aclDestroyTensor(tensor);
            }
            for &list in &self.lists {
                sys::aclDestroyTensorList(list);
            }
        }
    }
}

/// A plan, destroyed on drop unless a launch has taken it.
struct Executor(*mut sys::aclOpExecutor);

impl Executor {
    fn release(self) -> *mut sys::aclOpExecutor {
        mem::ManuallyDrop::new(self).0
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: the executor is live, and was never launched.
            unsafe { sys::aclDestroyAclOpExecutor(self.0) };
        }
    }
}
