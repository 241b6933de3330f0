//! The window itself: its events, and when it is drawn.
//!
//! Drawing costs a software device the very cores that trace. So egui runs for every event, which
//! is cheap, but the window is drawn only when what it shows has changed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use alhazen_gpu::screen::{Layers, Screen};
use egui::epaint::ClippedShape;
use egui::{ClippedPrimitive, Rect, ViewportId};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::ViewError;
use super::ui::{Interface, theme};

const FIRST_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
const LEAST_SIZE: LogicalSize<u32> = LogicalSize::new(640, 400);
/// A mouse may report a thousand times a second.
const LEAST_INTERVAL: Duration = Duration::from_millis(12);

/// Shows the interface until it is closed.
pub(super) fn run(
    events: EventLoop<()>,
    interface: Interface,
    validate: bool,
) -> Result<(), ViewError> {
    let mut app = App { interface, validate, open: None, failure: None };
    events.run_app(&mut app).map_err(ViewError::EventLoop)?;
    app.failure.map_or(Ok(()), Err)
}

struct App {
    interface: Interface,
    validate: bool,
    open: Option<OpenWindow>,
    failure: Option<ViewError>,
}

struct OpenWindow {
    screen: Screen,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
    /// When egui last ran, and when it should run next.
    last_pass: Instant,
    next_pass: Option<Instant>,
    /// What its last pass put out.
    shapes: Vec<ClippedShape>,
    primitives: Vec<ClippedPrimitive>,
    picture: Option<Rect>,
    pixels_per_point: f32,
}

impl App {
    fn check(&mut self, events: &ActiveEventLoop, outcome: Result<(), ViewError>) {
        if let Err(error) = outcome {
            self.failure.get_or_insert(error);
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            let opened = OpenWindow::new(events, self.validate).map(|open| self.open = Some(open));
            self.check(events, opened);
        }
    }

    /// The render thread has reports.
    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.open.iter_mut().for_each(OpenWindow::ask_for_pass);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        if event == WindowEvent::RedrawRequested {
            let drawn = open.draw();
            return self.check(events, drawn);
        }
        if event == WindowEvent::CloseRequested {
            self.interface.ask_to_close();
        }
        if open.input.on_window_event(&open.window, &event).repaint {
            open.ask_for_pass();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        let is_due = open.next_pass.is_some_and(|due| due <= Instant::now());
        let outcome = if is_due { open.pass(&mut self.interface) } else { Ok(()) };
        events.set_control_flow(open.next_pass.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        self.check(events, outcome);
        if self.interface.has_closed() {
            events.exit();
        }
    }

    /// The surface and the clipboard must go before the connection to the display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}

impl OpenWindow {
    fn new(events: &ActiveEventLoop, validate: bool) -> Result<Self, ViewError> {
        let attributes = Window::default_attributes()
            .with_title("alhazen")
            .with_theme(Some(winit::window::Theme::Dark))
            .with_inner_size(FIRST_SIZE)
            .with_min_inner_size(LEAST_SIZE);
        let window = Arc::new(events.create_window(attributes)?);
        let screen = Screen::new(window.clone(), validate)?;
        let context = egui::Context::default();
        theme::apply(&context);
        let (scale, side) = (window.scale_factor() as f32, screen.max_image_side() as usize);
        Ok(Self {
            input: egui_winit::State::new(
                context,
                ViewportId::ROOT,
                &*window,
                Some(scale),
                None,
                Some(side),
            ),
            screen,
            window,
            title: String::new(),
            last_pass: Instant::now(),
            next_pass: Some(Instant::now()),
            shapes: Vec::new(),
            primitives: Vec::new(),
            picture: None,
            pixels_per_point: scale,
        })
    }

    fn ask_for_pass(&mut self) {
        self.next_pass = Some(self.last_pass + LEAST_INTERVAL);
    }

    /// Runs the interface, and asks for a redraw if it now looks different.
    fn pass(&mut self, interface: &mut Interface) -> Result<(), ViewError> {
        self.last_pass = Instant::now();
        let context = self.input.egui_ctx().clone();
        let frame = interface.receive();
        let input = self.input.take_egui_input(&self.window);
        let output = context.run_ui(input, |ui| interface.show(ui));
        self.screen.update_textures(output.textures_delta)?;
        self.input.handle_platform_output(&self.window, output.platform_output);
        let delay = output.viewport_output.get(&ViewportId::ROOT).map(|root| root.repaint_delay);
        self.next_pass =
            delay.and_then(|delay| self.last_pass.checked_add(delay.max(LEAST_INTERVAL)));

        if let Some(frame) = &frame {
            self.screen.set_picture(frame.size.into(), &frame.pixels)?;
        }
        let layout = (interface.picture_place(), output.pixels_per_point);
        if output.shapes != self.shapes || layout != (self.picture, self.pixels_per_point) {
            (self.picture, self.pixels_per_point) = layout;
            self.primitives = context.tessellate(output.shapes.clone(), self.pixels_per_point);
            self.shapes = output.shapes;
            self.window.request_redraw();
        } else if frame.is_some() {
            self.window.request_redraw();
        }
        let title = interface.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<(), ViewError> {
        let layers = Layers {
            size: self.window.inner_size().into(),
            background: theme::PANEL,
            picture: self.picture,
            primitives: &self.primitives,
            pixels_per_point: self.pixels_per_point,
        };
        // On Wayland that holds redraws back while the window is hidden, where presenting would block.
        if !self.screen.present(&layers, || self.window.pre_present_notify())? {
            self.window.request_redraw();
        }
        Ok(())
    }
}
