import './api/no-eval'
import './ui/tokens.css'
import './ui/base.css'
import { createRoot } from 'react-dom/client'
import { connectBrowser } from './api/browser'
import { desktop, followDesktop } from './api/desktop'
import { followEvents } from './api/refresh'
import { App } from './shell/app'
import { obeyDesktop } from './shell/desktop-messages'

followEvents()
if (desktop) {
  obeyDesktop(desktop)
  followDesktop(desktop)
} else connectBrowser()

const root = document.getElementById('root')
if (root) createRoot(root).render(<App />)
